import { unescape } from 'node:querystring'
import { type ParseError, parse as parseJsonc, printParseErrorCode } from 'jsonc-parser'
import { locator } from '../syntax/lines.ts'
import { parseYaml } from '../syntax/yaml.ts'
import { maxDepth } from './limits.ts'

export type Data = Record<string, unknown>

export const isData = (value: unknown): value is Data => typeof value === 'object' && value !== null && !Array.isArray(value)

export const asData = (value: unknown): Data => (isData(value) ? value : {})

/** A fault gives a line and a kind, never the text: the file may turn out to be none of our business. */
type Parsed = { value: unknown; fault?: undefined } | { value?: undefined; fault: string }

function parse(text: string, format: 'json' | 'yaml'): Parsed {
  const at = (offset: number, kind: string) => ({ fault: `is not valid ${format.toUpperCase()} at line ${locator(text)(offset).line} (${kind})` })
  if (format === 'json') {
    const errors: ParseError[] = []
    const value: unknown = parseJsonc(text, errors, { allowTrailingComma: true, allowEmptyContent: true })
    return errors[0] ? at(errors[0].offset, printParseErrorCode(errors[0].error)) : { value }
  }
  const documents = parseYaml(text)
  const [error] = documents.flatMap(({ errors }) => errors)
  if (error) return at(error.pos[0], `${error.code.toLowerCase().replaceAll('_', ' ')}; a value with ": " in it needs quotes`)
  const values = documents.map((document): unknown => document.toJS()).filter((value) => value !== null)
  return { value: values.length > 1 ? values : values[0] }
}

/** An alias inside its own anchor makes a cycle, which is too deep as well. */
export const isTooDeep = (value: unknown, depth = 0): boolean =>
  depth > maxDepth || (typeof value === 'object' && value !== null && Object.values(value).some((part) => isTooDeep(part, depth + 1)))

export function parseData(text: string, format: 'json' | 'yaml'): Parsed {
  const tooDeep = { fault: `is nested more than ${maxDepth} deep, or has YAML aliases that cannot be resolved` }
  try {
    const parsed = parse(text, format)
    return isTooDeep(parsed.value) ? tooDeep : parsed
  } catch {
    return tooDeep
  }
}

/** The keys that `#/a/b` leads through. */
export function pointerSteps(pointer: string): string[] {
  return pointer.split('/').slice(1).map((step) => unescape(step).replaceAll('~1', '/').replaceAll('~0', '~'))
}
