import { and, eq } from 'drizzle-orm'
import type { H3Event } from 'h3'
import type { Role } from '#shared/schemas/member'
import { members, organisations, projects } from '../database/schema'

/**
 * The signed-in user and the organisation that the route's `slug` names.
 * Answers 401 without a session, 404 to outsiders (who must not learn that the organisation exists) and 403 below `minimum`.
 */
export async function requireMember(event: H3Event, minimum: Role = 'viewer') {
  const { user } = await requireUserSession(event)
  const organisation = await useDb()
    .select({ id: organisations.id, slug: organisations.slug, name: organisations.name, role: members.role })
    .from(members)
    .innerJoin(organisations, eq(organisations.id, members.organisationId))
    .where(and(eq(members.userId, user.id), eq(organisations.slug, getRouterParam(event, 'slug') ?? '')))
    .get()

  if (!organisation) throw createError({ status: 404, message: 'Organisation not found' })
  if (!isAtLeast(organisation.role, minimum)) throw createError({ status: 403, message: `This needs the ${minimum} role` })
  return { user, organisation }
}

export function requireEditor(event: H3Event) {
  return requireMember(event, 'editor')
}

export function requireAdmin(event: H3Event) {
  return requireMember(event, 'admin')
}

/** The project that the route's `projectId` names. Answers 404 if it belongs to another organisation. */
export async function requireProject(event: H3Event, organisationId: number) {
  const project = await useDb()
    .select({ id: projects.id, name: projects.name, description: projects.description })
    .from(projects)
    .where(and(eq(projects.organisationId, organisationId), eq(projects.id, getIdParam(event, 'projectId'))))
    .get()

  if (!project) throw createError({ status: 404, message: 'Project not found' })
  return project
}
