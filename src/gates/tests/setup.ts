import { broughtPackages, broughtVitest } from '../../toolchains/tests/brought.ts'
import { suiteOf, suitesOf } from '../../toolchains/tests/suites.ts'
import type { Sources } from '../../toolchains/workbench.ts'
import type { BaseInput, Revision } from '../gate.ts'
import { nameOf, withSuite } from './run.ts'

const helper = /test-utils|^@testing-library\/|\/testing$|^(happy-dom|jsdom|msw|supertest|fast-check|vitest-.*|pytest(-.*)?|hypothesis|freezegun|time-machine|responses|respx|chispa)$/

const mounter = /^@(vue|nuxt)\/test-utils$|^@testing-library\/|^(happy-dom|jsdom|vitest-browser-.*)$/

/** The comment works only under Nuxt's own config, so it is no help to a file outside a project that has that. */
const nuxtNotes = (projects: string[]) => [
  `${projects.some((line) => line.includes('the nuxt environment')) ? 'Only the nuxt environment' : 'A first line `// @vitest-environment nuxt`'} gives a file Nuxt's auto-imports, and \`mountSuspended\` from '@nuxt/test-utils/runtime'.`,
  'In a `registerEndpoint` handler, never read the event or its body: their shape depends on which h3 is installed.',
]

export const appSuiteOf = (revision: Revision, suites = suitesOf(revision)) => suiteOf(suites, revision.project.root)!

export function toolPackagesOf(base: Revision): string[] {
  if (base.project.toolchain === 'python') return ['pytest']
  return appSuiteOf(base).runner === broughtVitest ? Object.keys(broughtPackages(base)) : []
}

/** Whether a test can mount a component, with the repository's own packages or with those that we bring. */
export function canMountComponents(sources: Sources): boolean {
  const isBrought = suiteOf(suitesOf(sources), sources.project.root)?.runner === broughtVitest
  return Object.keys({ ...sources.project.dependencies, ...(isBrought && broughtPackages(sources)) }).some((name) => mounter.test(name))
}

export async function describeTestSetup(input: BaseInput): Promise<string> {
  const { base, cached } = input
  const suite = appSuiteOf(base)
  const lines = await cached(['test-setup'], () => withSuite(input, base, suite, {}, (bench) => suite.runner.describe(bench, suite.dir)))
  const helpers = [...new Set([...Object.keys(base.project.dependencies), ...toolPackagesOf(base)])].filter((name) => helper.test(name))
  return [
    `Runner: ${await nameOf(base, suite)}.`,
    ...lines,
    ...(helpers.includes('@nuxt/test-utils') ? nuxtNotes(lines) : []),
    `Helper packages that tests may import: ${helpers.join(', ') || 'none'}.`,
  ].join('\n')
}
