import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { pathToFileURL } from 'node:url'
import { defineWorker } from '../worker.ts'
import type { RawError, RawRun } from './runner.ts'

/** The few parts of Vitest's API that are the same from 0.33 to 5. */
interface VitestError extends RawError {
  stacks?: { file: string; line: number; column: number }[]
  cause?: { message?: string }
  VITEST_TEST_PATH?: string
}

interface Task {
  name: string
  mode: string
  tasks?: Task[]
  result?: { state: string; errors?: VitestError[] }
}

interface ProjectConfig {
  root: string
  dir?: string
  include: string[]
  environment: string
  globals: boolean
  browser?: { enabled: boolean }
  snapshotOptions: { updateSnapshot: string }
}

interface Vitest {
  config: ProjectConfig
  projects: { config: ProjectConfig }[]
  state: { getFiles(): (Task & { filepath: string })[]; getUnhandledErrors(): VitestError[] }
  start(filters?: string[]): Promise<unknown>
}

export interface VitestRequest {
  /** The folder of the vitest package, and its major version. */
  home: string
  major: number
  config?: string
  /** Absent to run nothing, and only describe the projects. */
  filters?: string[]
  coverageProvider?: string
  chromium?: string
}

export type VitestReply = RawRun & { projects: Pick<ProjectConfig, 'root' | 'include' | 'environment' | 'globals'>[] }

const coverageDir = '/tmp/mergeproof-coverage'

function toError(error: VitestError): RawError {
  const stack = error.stacks?.length ? error.stacks.map(({ file, line, column }) => `at ${file}:${line}:${column}`).join('\n') : error.stack
  const message = [error.message ?? String(error), error.cause?.message].filter(Boolean).join('\nCaused by: ')
  return { name: error.name, message, stack, expected: error.expected?.toString(), actual: error.actual?.toString() }
}

function toFile(file: Task & { filepath: string }): RawRun['files'][number] {
  const result: RawRun['files'][number] = { path: file.filepath, errors: [], tests: [] }
  function visit({ tasks, mode, result: { state = mode, errors = [] } = { state: mode } }: Task, titles: string[]): void {
    if (tasks) {
      result.errors.push(...errors.map(toError))
      for (const task of tasks) visit(task, [...titles, task.name])
      return
    }
    const status = state === 'pass' ? 'passed' : state === 'skip' || state === 'todo' ? 'skipped' : 'failed'
    const error = status === 'failed' ? toError(errors[0] ?? { message: 'The test did not finish.' }) : undefined
    result.tests.push({ title: titles.join(' > '), status, error })
  }
  visit(file, [])
  return result
}

/** Browser mode asks Playwright for its own download of Chromium, which no box has. */
function useChromium(executablePath: string): void {
  const { chromium } = createRequire(`${process.cwd()}/`)('playwright') as { chromium: { launch(options: object): unknown } }
  const launch = chromium.launch.bind(chromium)
  chromium.launch = (options) => launch({ ...options, executablePath, channel: undefined, headless: true })
}

function coveredLines(): RawRun['lines'] {
  const file = `${coverageDir}/coverage-summary.json`
  return existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as { total: { lines: RawRun['lines'] } }).total.lines : undefined
}

export const runVitest = defineWorker(import.meta, 'Vitest', async ({ home, major, config, filters, coverageProvider, chromium }: VitestRequest): Promise<VitestReply> => {
  Object.assign(process.env, { TEST: 'true', VITEST: 'true', NODE_ENV: process.env.NODE_ENV ?? 'test' })
  const { createVitest } = (await import(pathToFileURL(`${home}/dist/node.js`).href)) as { createVitest(...args: unknown[]): Promise<Vitest> }
  const coverage = coverageProvider
    ? { enabled: true, provider: coverageProvider, reporter: ['json-summary'], reportsDirectory: coverageDir, reportOnFailure: true }
    : { enabled: false }
  const options = { config, run: true, watch: false, allowOnly: false, bail: 0, passWithNoTests: true, reporters: [{}], coverage, ...(major >= 5 && { fsModuleCache: false }) }
  const vitest = await (major >= 5 ? createVitest(options) : createVitest('test', options))

  const configs = vitest.projects.map((project) => project.config)
  // A snapshot that is missing would otherwise be written, and pass.
  for (const { snapshotOptions } of [vitest.config, ...configs]) snapshotOptions.updateSnapshot = 'none'
  const projects = configs.map(({ root, dir, include, environment, globals, browser }) => ({ root: dir ?? root, include, globals, environment: browser?.enabled ? 'browser' : environment }))
  if (!filters) return { projects, files: [], errors: [] }

  if (chromium && projects.some(({ environment }) => environment === 'browser')) useChromium(chromium)
  const reply = (): VitestReply => ({
    projects,
    files: vitest.state.getFiles().map(toFile),
    errors: vitest.state.getUnhandledErrors().map((error) => ({ ...toError(error), path: error.VITEST_TEST_PATH })),
    lines: coveredLines(),
  })
  // With no file to run, old versions exit and new ones throw.
  const exit = process.exit
  process.exit = (code) => {
    throw Object.assign(new Error(`process.exit(${code}) was called`), { exited: true })
  }
  try {
    await vitest.start(filters)
  } catch (error) {
    const { code, exited } = error as { code?: string; exited?: boolean }
    if (vitest.state.getFiles().length || !(exited || code === 'VITEST_FILES_NOT_FOUND')) throw error
  } finally {
    process.exit = exit
  }
  return reply()
})
