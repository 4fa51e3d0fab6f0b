import { eq } from 'drizzle-orm'
import { type Organisation, organisationUpdateSchema } from '#shared/schemas/organisation'
import { organisations } from '~~/server/database/schema'

export default defineEventHandler(async (event): Promise<Organisation> => {
  const { organisation } = await requireAdmin(event)
  const { name } = await readInput(event, organisationUpdateSchema)

  await useDb().update(organisations).set({ name }).where(eq(organisations.id, organisation.id))
  return { ...organisation, name }
})
