import { and, eq } from 'drizzle-orm'
import { memberUpdateSchema } from '#shared/schemas/member'
import { members } from '~~/server/database/schema'

export default defineEventHandler(async (event) => {
  const { user, organisation } = await requireAdmin(event)
  const userId = getIdParam(event, 'userId')
  const { role } = await readInput(event, memberUpdateSchema)

  // Otherwise the last admin could lock everyone out.
  if (userId === user.id) throw createError({ status: 409, message: 'You cannot change your own role' })

  const [member] = await useDb()
    .update(members)
    .set({ role })
    .where(and(eq(members.organisationId, organisation.id), eq(members.userId, userId)))
    .returning({ id: members.userId, role: members.role })

  if (!member) throw createError({ status: 404, message: 'Member not found' })
  return member
})
