import { maxListedNames } from './limits.ts'

export function listNames(names: readonly string[]): string {
  const more = names.length - maxListedNames
  return names.slice(0, maxListedNames).join(', ') + (more > 0 ? ` and ${more} more` : '')
}
