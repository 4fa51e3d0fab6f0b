import type { RootNode } from '@vue/compiler-core'
import { type ParseResult, type ParserOptions, parseSync, rawTransferSupported } from 'oxc-parser'
import { blocksOf } from './component.ts'

export interface Script {
  block: 'script' | 'script_setup'
  /** Add this to a node's `start` or `end` to get its offset in the file. */
  offset: number
  text: string
  /** Where the file's name does not settle it. */
  lang?: ParserOptions['lang']
  /** `program` is built on first use; `module` (imports and exports) is much cheaper. */
  result: ParseResult
}

export interface ParsedFile {
  scripts: Script[]
  /** Its locations are already offsets in the file. Expressions are left as text. */
  template?: RootNode
  errors: { message: string; offset: number }[]
}

export const isParseable = (path: string): boolean => /\.(vue|[cm]?[jt]sx?)$/.test(path)

let canTransferRaw = rawTransferSupported()

/** Raw transfer reserves gigabytes of address space, which a `ulimit` can refuse. JSON gives the same tree, more slowly. */
function parseText(path: string, text: string, options: ParserOptions, eager: boolean): ParseResult {
  try {
    if (eager && canTransferRaw) return parseSync(path, text, { ...options, rawTransfer: true })
  } catch {
    canTransferRaw = false
  }
  return parseSync(path, text, options)
}

function parseScript(path: string, script: Omit<Script, 'result'>, lang: ParserOptions['lang'], eager: boolean): Script {
  return { ...script, lang, result: parseText(path, script.text, { preserveParens: false, lang }, eager) }
}

function errorsOf({ result, offset }: Script): ParsedFile['errors'] {
  return result.errors.map(({ message, labels }) => ({ message, offset: offset + (labels[0]?.start ?? 0) }))
}

/** Parses a script or a single-file component. Syntax errors are returned, not thrown. `eager` is quicker for a caller that reads every `program`. */
export function parseFile(path: string, text: string, { eager = false } = {}): ParsedFile {
  if (!path.endsWith('.vue')) {
    const script = parseScript(path, { block: 'script', offset: 0, text }, /\.[cm]?js$/.test(path) ? 'jsx' : undefined, eager)
    return { scripts: [script], errors: errorsOf(script) }
  }
  const { template, errors, scripts: blocks } = blocksOf(path, text)
  const scripts = blocks.map((block) => {
    const lang = (['ts', 'tsx'] as const).find((name) => name === block.lang) ?? 'jsx'
    return parseScript(path, { block: block.setup ? 'script_setup' : 'script', offset: block.loc.start.offset, text: block.content }, lang, eager)
  })
  return { scripts, template, errors: [...errors, ...scripts.flatMap(errorsOf)] }
}
