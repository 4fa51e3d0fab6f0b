import type { Role } from '../schemas/member'

const rank: Record<Role, number> = { viewer: 0, editor: 1, admin: 2 }

export const roleLabels: Record<Role, string> = { admin: 'Admin', editor: 'Editor', viewer: 'Viewer' }

export function isAtLeast(role: Role, minimum: Role): boolean {
  return rank[role] >= rank[minimum]
}
