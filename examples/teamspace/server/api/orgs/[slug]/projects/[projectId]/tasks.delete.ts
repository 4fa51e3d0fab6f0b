import { and, eq, inArray } from 'drizzle-orm'
import { taskSelectionSchema } from '#shared/schemas/task'
import { tasks } from '~~/server/database/schema'

export default defineEventHandler(async (event) => {
  const { organisation } = await requireEditor(event)
  const project = await requireProject(event, organisation.id)
  const { ids } = await readInput(event, taskSelectionSchema)

  const { rowsAffected } = await useDb()
    .delete(tasks)
    .where(and(eq(tasks.organisationId, organisation.id), eq(tasks.projectId, project.id), inArray(tasks.id, ids)))

  return { deleted: rowsAffected }
})
