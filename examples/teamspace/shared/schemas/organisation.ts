import { z } from 'zod'
import type { Role } from './member'

export const organisationUpdateSchema = z.object({
  name: z.string().trim().min(2, 'Use at least 2 characters').max(60, 'Use at most 60 characters'),
})

/** An organisation, with the role that the signed-in user has in it. */
export interface Organisation {
  id: number
  slug: string
  name: string
  role: Role
}
