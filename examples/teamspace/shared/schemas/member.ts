import { z } from 'zod'

export const roles = ['admin', 'editor', 'viewer'] as const
export const roleSchema = z.enum(roles)
export const memberUpdateSchema = z.object({ role: roleSchema })

export type Role = z.infer<typeof roleSchema>

export interface Member {
  id: number
  name: string
  email: string
  role: Role
}
