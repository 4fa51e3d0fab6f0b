import { eq } from 'drizzle-orm'
import type { Member } from '#shared/schemas/member'
import { members, users } from '~~/server/database/schema'

export default defineEventHandler(async (event): Promise<Member[]> => {
  const { organisation } = await requireMember(event)

  return useDb()
    .select({ id: users.id, name: users.name, email: users.email, role: members.role })
    .from(members)
    .innerJoin(users, eq(users.id, members.userId))
    .where(eq(members.organisationId, organisation.id))
    .orderBy(users.name)
})
