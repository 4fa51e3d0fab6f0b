import { count, eq, sql } from 'drizzle-orm'
import type { ProjectSummary } from '#shared/schemas/project'
import { projects, tasks } from '~~/server/database/schema'

export default defineEventHandler(async (event): Promise<ProjectSummary[]> => {
  const { organisation } = await requireMember(event)

  return useDb()
    .select({
      id: projects.id,
      name: projects.name,
      description: projects.description,
      taskCount: count(tasks.id),
      doneCount: count(sql`case when ${tasks.status} = 'done' then 1 end`),
    })
    .from(projects)
    .leftJoin(tasks, eq(tasks.projectId, projects.id))
    .where(eq(projects.organisationId, organisation.id))
    .groupBy(projects.id)
    .orderBy(projects.id)
})
