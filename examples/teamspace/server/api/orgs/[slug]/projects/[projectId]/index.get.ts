import { and, eq } from 'drizzle-orm'
import type { Project } from '#shared/schemas/project'
import type { Task } from '#shared/schemas/task'
import { tasks } from '~~/server/database/schema'

export default defineEventHandler(async (event): Promise<{ project: Project, tasks: Task[] }> => {
  const { organisation } = await requireMember(event)
  const project = await requireProject(event, organisation.id)

  const rows = await useDb()
    .select()
    .from(tasks)
    .where(and(eq(tasks.organisationId, organisation.id), eq(tasks.projectId, project.id)))
    .orderBy(tasks.id)

  return { project, tasks: rows }
})
