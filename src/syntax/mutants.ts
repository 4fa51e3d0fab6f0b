import { Instrumenter } from '@stryker-mutator/instrumenter'
import { lineStarts, locator } from './lines.ts'
import { isParseable, parseFile, type Script } from './parse.ts'

/** One small fault that could be planted in a file. */
export interface Mutant {
  path: string
  line: number
  endLine: number
  original: string
  replacement: string
  /** The whole file with the fault in it. */
  text(): string
}

const no = () => false
const quiet = { trace: no, debug: no, info: no, warn: no, error: no, fatal: no }
const logger = { ...quiet, isTraceEnabled: no, isDebugEnabled: no, isInfoEnabled: no, isWarnEnabled: no, isErrorEnabled: no, isFatalEnabled: no }
const options = { plugins: null, legacyDecorators: false, excludedMutations: [], ignorers: [] }

async function mutateScript(path: string, text: string, { text: content, offset, lang }: Script): Promise<Mutant[]> {
  const { mutants } = await new Instrumenter(logger).instrument([{ name: lang ? `${path}.${lang}` : path, content, mutate: true }], options)
  const starts = lineStarts(content)
  const locate = locator(text)
  return mutants.map(({ location: { start, end }, mutatorName, replacement }) => {
    const from = offset + starts[start.line]! + start.column
    const to = offset + starts[end.line]! + end.column
    // `a || b` in place of `a && b` must not change how its neighbours bind.
    const planted = mutatorName === 'LogicalOperator' ? `(${replacement})` : replacement
    const lines = { line: locate(from).line, endLine: locate(to).line }
    return { path, ...lines, original: text.slice(from, to), replacement, text: () => text.slice(0, from) + planted + text.slice(to) }
  })
}

/** Stryker's mutants of a script, or of a component's scripts. Throws if its parser cannot read one. */
export async function mutantsOf(path: string, text: string): Promise<Mutant[]> {
  // Stryker can read a component itself, but then misplaces the columns of a script's first line.
  const scripts = isParseable(path) ? parseFile(path, text).scripts : []
  return (await Promise.all(scripts.map((script) => mutateScript(path, text, script)))).flat()
}
