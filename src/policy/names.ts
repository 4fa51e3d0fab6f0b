import { maxListedNames, maxSuggestions, minLikeness } from './limits.ts'

export function listNames(names: readonly string[]): string {
  const more = names.length - maxListedNames
  return names.slice(0, maxListedNames).join(', ') + (more > 0 ? ` and ${more} more` : '')
}

/** The names that share most letter pairs with a wrong one, as a sentence. Empty if none is near. */
export function suggest(wrong: string, names: readonly string[]): string {
  const pairsOf = (name: string) => new Set(Array.from(name, (_, at) => name.slice(at, at + 2).toLowerCase()))
  const wanted = pairsOf(wrong)
  const scored = [...new Set(names)].map((name) => ({ name, score: wanted.intersection(pairsOf(name)).size / wanted.union(pairsOf(name)).size }))
  const near = scored.filter(({ score }) => score > minLikeness).sort((a, b) => b.score - a.score)
  return near.length > 0 ? ` Nearest: ${near.slice(0, maxSuggestions).map(({ name }) => name).join(', ')}.` : ''
}

/** A name that says its value is a secret. A plain `key` or `token` does not: many are meant for the browser. */
export const isSecretName = (name: string): boolean => /(secret(_?(access_?)?(key|token))?|password|private_?key|service_?role_?key|signing_?key|database_?url)$/i.test(name)
