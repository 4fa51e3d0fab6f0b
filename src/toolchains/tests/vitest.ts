import { realpathSync } from 'node:fs'
import { join, posix, relative } from 'node:path'
import { compiledDir } from '../browser/places.ts'
import { ensureNuxt } from '../nuxt/prepare.ts'
import { testsTimeoutMs } from '../tool-limits.ts'
import { Crash, findInstalled, guestPathOf, repoPathOf, type Workbench } from '../workbench.ts'
import { toSuiteRun } from './report.ts'
import type { Runner } from './runner.ts'
import { runVitest, type VitestRequest } from './vitest-worker.ts'

type Launch = Pick<VitestRequest, 'home' | 'major' | 'config'>

/** Vite+ has Vitest as a dependency of its own, which pnpm keeps beside it. */
export function findVitest(installedDir: string, dir: string) {
  const vitePlus = findInstalled(installedDir, dir, 'vite-plus')
  const beside = vitePlus && relative(realpathSync(installedDir), realpathSync(join(installedDir, repoPathOf('', vitePlus.path))))
  return findInstalled(installedDir, beside ?? dir, 'vitest')
}

export const coverageProviderIn = (installedDir: string, dir: string) => ['v8', 'istanbul'].find((name) => findInstalled(installedDir, dir, `@vitest/coverage-${name}`))

export function defineVitest(name: string, launchIn: (bench: Workbench, dir: string) => Promise<Launch>): Runner {
  async function start(bench: Workbench, dir: string, request: Partial<VitestRequest>) {
    await ensureNuxt(bench, dir)
    // Vitest starts a process for each file, and each would compile the same packages again.
    const env = { NO_COLOR: '1', NODE_COMPILE_CACHE: compiledDir }
    return runVitest(bench.box, { ...(await launchIn(bench, dir)), ...request }, { cwd: dir, timeoutMs: testsTimeoutMs, env, headStart: true })
  }
  return {
    name,
    package: 'vitest',
    async run(bench, dir, { files = [], coverage }) {
      const coverageProvider = coverage ? (coverageProviderIn(bench.installedDir, dir) ?? 'v8') : undefined
      return toSuiteRun(bench.tree, await start(bench, dir, { filters: files.map((path) => guestPathOf(path)), coverageProvider, chromium: bench.chromium }))
    },
    async describe(bench, dir) {
      const { projects } = await start(bench, dir, {})
      return projects.map(({ root, include, environment, globals }) => {
        const globs = include.map((glob) => repoPathOf('', posix.resolve(root, glob))).join(', ')
        return `${globs} run in the ${environment} environment${globals ? '' : ", with no globals: import from 'vitest'"}.`
      })
    },
  }
}

export const vitest = defineVitest('Vitest', async ({ installedDir }, dir) => {
  const found = findVitest(installedDir, dir)
  if (!found) throw new Crash('vitest is declared, but not installed')
  return { home: found.path, major: Number.parseInt(found.version) }
})
