import { existsSync, mkdirSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { pathToFileURL } from 'node:url'
import { boxFolder } from '../../sandbox/types.ts'
import { importInstalled, resolveFrom } from '../browser/builder.ts'
import { workDir } from '../browser/places.ts'
import { saveFiles } from '../browser/saved-files.ts'
import { useHeadStart } from '../head-start.ts'
import { warmUpNuxt } from '../nuxt/warm-up.ts'
import { staleFiles, type VitePlugin } from '../vite/forget.ts'
import { paced } from '../../sandbox/pace.ts'
import { defineWorker, type Turn } from '../worker.ts'
import type { RawError, RawRun } from './runner.ts'

/** The few parts of Vitest's API that are the same from 0.33 to 5, and those for running again, which came with 3. */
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
  globalSetup?: string[]
  isolate?: boolean
  testTimeout: number; hookTimeout: number; snapshotOptions: { updateSnapshot: string }
}

interface Vitest {
  config: ProjectConfig
  projects: { config: ProjectConfig; vite: { config: { plugins: VitePlugin[] } } }[]
  state: { getFiles(): (Task & { filepath: string })[]; getUnhandledErrors(): VitestError[]; filesMap: Map<string, unknown>; clearErrors(): void }
  start(filters?: string[]): Promise<unknown>
  invalidateFile(file: string): void
  globTestSpecifications(filters: string[]): Promise<unknown[]>
  runTestSpecifications(specifications: unknown[]): Promise<unknown>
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

const coverageDir = `${boxFolder}/tmp/mergeproof-coverage`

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

/** Packages read these as they load. */
const announceTests = () => Object.assign(process.env, { TEST: 'true', VITEST: 'true', NODE_ENV: process.env.NODE_ENV ?? 'test' })

async function warmUp(): Promise<void> {
  announceTests()
  await importInstalled(['vitest/node'])
  if (resolveFrom(process.cwd(), '@nuxt/test-utils')) await warmUpNuxt({ _prepare: true })
}

async function create({ home, major, config, coverageProvider }: VitestRequest): Promise<Vitest> {
  announceTests()
  const { createVitest } = (await import(pathToFileURL(`${home}/dist/node.js`).href)) as { createVitest(...args: unknown[]): Promise<Vitest> }
  const coverage = coverageProvider
    ? { enabled: true, provider: coverageProvider, reporter: ['json-summary'], reportsDirectory: coverageDir, reportOnFailure: true }
    : { enabled: false }
  const options = { config, run: true, watch: false, allowOnly: false, bail: 0, passWithNoTests: true, reporters: [{}], coverage, ...(major >= 5 && { fsModuleCache: false }) }
  // Vitest's own temporary files must outlast those of the tests.
  mkdirSync(workDir, { recursive: true })
  const { TMPDIR } = process.env
  process.env.TMPDIR = workDir
  const vitest = await (major >= 5 ? createVitest(options) : createVitest('test', options))
  process.env.TMPDIR = TMPDIR
  // A snapshot that is missing would otherwise be written, and pass.
  for (const { config: own } of [vitest, ...vitest.projects]) own.snapshotOptions.updateSnapshot = 'none'
  // On a slow box, a test that timed out on the base too would excuse a real failure.
  for (const own of new Set([vitest, ...vitest.projects].map(({ config }) => config))) Object.assign(own, { testTimeout: paced(own.testTimeout), hookTimeout: paced(own.hookTimeout) })
  return vitest
}

async function start(vitest: Vitest, filters: string[]): Promise<void> {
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
}

/** A global set-up runs once, and a browser or a shared process keeps the modules that it has loaded. */
function canRunAgain(vitest: Vitest): boolean {
  const forgets = ({ config }: Pick<Vitest, 'config'>) => !config.globalSetup?.length && !config.browser?.enabled && config.isolate !== false
  return 'invalidateFile' in vitest && [vitest, ...vitest.projects].every(forgets)
}

async function startAgain(vitest: Vitest, filters: string[], changed: string[]): Promise<void> {
  for (const file of staleFiles(changed, vitest.projects.flatMap(({ vite }) => vite.config.plugins))) vitest.invalidateFile(file)
  vitest.state.filesMap.clear()
  vitest.state.clearErrors()
  const specifications = await vitest.globTestSpecifications(filters)
  if (specifications.length) await vitest.runTestSpecifications(specifications)
}

let kept: Vitest | undefined

async function run(request: VitestRequest, { stays, changed, retire }: Turn): Promise<VitestReply> {
  const { filters, chromium } = request
  const vitest = kept ?? (await create(request))
  const projects = vitest.projects.map(({ config: { root, dir, include, environment, globals, browser } }) => ({ root: dir ?? root, include, globals, environment: browser?.enabled ? 'browser' : environment }))
  const staying = stays && filters && canRunAgain(vitest)
  if (!staying) retire()
  if (!filters) return { projects, files: [], errors: [] }

  if (chromium && projects.some(({ environment }) => environment === 'browser')) useChromium(chromium)
  const restoreFiles = staying && saveFiles(['node_modules'])
  await (kept ? startAgain(vitest, filters, changed) : start(vitest, filters))
  if (restoreFiles) restoreFiles()
  if (vitest.state.getFiles().length) kept = vitest
  else if (!kept) retire()
  return {
    projects,
    files: vitest.state.getFiles().map(toFile),
    errors: vitest.state.getUnhandledErrors().map((error) => ({ ...toError(error), path: error.VITEST_TEST_PATH })),
    lines: coveredLines(),
  }
}

if (import.meta.main) await useHeadStart(warmUp)
export const runVitest = defineWorker(import.meta, 'Vitest', run, { canStay: true })
