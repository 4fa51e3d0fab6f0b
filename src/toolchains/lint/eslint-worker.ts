import { createRequire } from 'node:module'
import { defineWorker } from '../worker.ts'

interface Result {
  filePath: string
  messages: { ruleId: string | null; severity: number; fatal?: boolean; message: string; line?: number; column?: number }[]
}

interface Engine {
  new (options: object): { isPathIgnored(path: string): Promise<boolean>; lintFiles(paths: string[]): Promise<Result[]> }
  outputFixes(results: Result[]): Promise<void>
}

function loadEngine(home: string, flat: boolean): Engine {
  const require = createRequire(`${home}/`)
  const { ESLint } = require('eslint') as { ESLint: Engine & { version: string } }
  if (flat === Number.parseInt(ESLint.version) >= 9) return ESLint
  const engine = (require('eslint/use-at-your-own-risk') as Record<string, Engine | undefined>)[flat ? 'FlatESLint' : 'LegacyESLint']
  if (!engine) throw new Error(`ESLint ${ESLint.version} cannot read this kind of config`)
  return engine
}

export const runEslint = defineWorker(import.meta, 'ESLint', async (request: { home: string; flat: boolean; files: string[]; fix: boolean }): Promise<Result[]> => {
  // Presets such as @antfu/eslint-config offer to install a missing plugin, and wait for the answer, unless this is exactly false.
  process.stdout.isTTY = false
  const Engine = loadEngine(request.home, request.flat)
  const eslint = new Engine({ fix: request.fix, globInputPaths: false })
  const ignored = await Promise.all(request.files.map((file) => eslint.isPathIgnored(file)))
  const files = request.files.filter((_, at) => !ignored[at])
  const results = files.length ? await eslint.lintFiles(files) : []
  if (request.fix) await Engine.outputFixes(results)
  return results.map(({ filePath, messages }) => ({ filePath, messages }))
})
