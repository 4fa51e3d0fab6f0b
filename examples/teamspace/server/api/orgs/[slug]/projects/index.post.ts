import { type Project, projectCreateSchema } from '#shared/schemas/project'
import { projects } from '~~/server/database/schema'

export default defineEventHandler(async (event): Promise<Project> => {
  const { organisation } = await requireEditor(event)
  const input = await readInput(event, projectCreateSchema)

  setResponseStatus(event, 201)
  return useDb().insert(projects).values({ ...input, organisationId: organisation.id }).returning().get()
})
