import { eq } from 'drizzle-orm'
import type { Organisation } from '#shared/schemas/organisation'
import { members, organisations } from '~~/server/database/schema'

export default defineEventHandler(async (event): Promise<Organisation[]> => {
  const { user } = await requireUserSession(event)

  return useDb()
    .select({ id: organisations.id, slug: organisations.slug, name: organisations.name, role: members.role })
    .from(members)
    .innerJoin(organisations, eq(organisations.id, members.organisationId))
    .where(eq(members.userId, user.id))
    .orderBy(organisations.name)
})
