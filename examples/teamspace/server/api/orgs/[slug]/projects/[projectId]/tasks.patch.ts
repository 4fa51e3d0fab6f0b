import { and, eq, inArray } from 'drizzle-orm'
import { type Task, taskMoveSchema } from '#shared/schemas/task'
import { tasks } from '~~/server/database/schema'

export default defineEventHandler(async (event): Promise<Task[]> => {
  const { organisation } = await requireEditor(event)
  const project = await requireProject(event, organisation.id)
  const { ids, status } = await readInput(event, taskMoveSchema)

  return useDb()
    .update(tasks)
    .set({ status })
    .where(and(eq(tasks.organisationId, organisation.id), eq(tasks.projectId, project.id), inArray(tasks.id, ids)))
    .returning()
})
