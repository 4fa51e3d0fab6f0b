import { and, eq } from 'drizzle-orm'
import { type Task, taskCreateSchema } from '#shared/schemas/task'
import { members, tasks } from '~~/server/database/schema'

export default defineEventHandler(async (event): Promise<Task> => {
  const { organisation } = await requireEditor(event)
  const project = await requireProject(event, organisation.id)
  const input = await readInput(event, taskCreateSchema)

  if (input.assigneeId !== null) {
    const found = await useDb().$count(members, and(eq(members.organisationId, organisation.id), eq(members.userId, input.assigneeId)))
    if (!found) throw createError({ status: 400, message: 'The assignee is not a member' })
  }

  setResponseStatus(event, 201)
  return useDb().insert(tasks).values({ ...input, organisationId: organisation.id, projectId: project.id }).returning().get()
})
