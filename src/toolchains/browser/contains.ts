import { clip } from './findings.ts'
import { maxExcerptChars } from './limits.ts'

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null && !Array.isArray(value)
const show = (value: unknown) => (value === undefined ? 'missing' : clip(JSON.stringify(value), maxExcerptChars / 3))

/** The first place where `actual` does not hold `expected`. Objects may have more keys; arrays have the same length and match item by item. */
export function firstDifference(actual: unknown, expected: unknown, at = 'json'): string | undefined {
  const first = (differences: (string | undefined)[]) => differences.find(Boolean)
  if (Array.isArray(expected) && Array.isArray(actual)) {
    if (actual.length !== expected.length) return `${at} has ${actual.length} items, expected ${expected.length}`
    return first(expected.map((item, index) => firstDifference(actual[index], item, `${at}[${index}]`)))
  }
  if (isObject(expected) && isObject(actual)) {
    return first(Object.entries(expected).map(([key, value]) => firstDifference(Object.hasOwn(actual, key) ? actual[key] : undefined, value, `${at}.${key}`)))
  }
  return actual === expected ? undefined : `${at} is ${show(actual)}, expected ${show(expected)}`
}
