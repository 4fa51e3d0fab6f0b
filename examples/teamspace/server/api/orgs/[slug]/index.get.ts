import type { Organisation } from '#shared/schemas/organisation'

export default defineEventHandler(async (event): Promise<Organisation> => {
  const { organisation } = await requireMember(event)
  return organisation
})
