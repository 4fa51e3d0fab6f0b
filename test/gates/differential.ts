import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, onTestFinished } from 'vitest'
import { createVerifySession, verify } from '../../src/pipeline/verify.ts'
import { createRepo, git, writeFiles } from '../support/repo.ts'

/** A move takes a reader of the working tree and gives the files to write. One that does not fit the tree gives none. */
export const swap = (path, one, other) => (read) => read(path) && { [path]: read(path).includes(other) ? read(path).replace(other, one) : read(path).replace(one, other) }
export const add = (path, text) => () => ({ [path]: text })
export const remove = (path) => (read) => read(path) && { [path]: null }
export const rename = (from, to) => (read) => read(from) && { [from]: null, [to]: read(from) }
export const revert = () => 'revert'

const placesOf = (findings) => findings.map(({ gate, code, path, line, test }) => [gate, code, path, line, test].join(' ')).sort()
const resultsOf = (tests) => tests.map(({ path, title, status }) => [path, title, status].join(' ')).sort()

/** What must not depend on how warm the tools are. */
const essenceOf = ({ ok, gates, diagnostics, reported, tests }) => ({ ok, gates: gates.map(({ name, status }) => `${name} ${status}`), diagnostics: placesOf(diagnostics), reported: placesOf(reported), results: resultsOf(tests) })

/** What must not depend on the level either. A quick pass may meet a fault on fewer pages, and have nothing to check in a gate that passes. */
const judgementOf = ({ ok, gates, diagnostics }) => ({ ok, refusals: gates.filter(({ status }) => ['failed', 'unverified'].includes(status)).map(({ name, status }) => `${name} ${status}`), diagnostics: [...new Set(placesOf(diagnostics))] })

const stepsPerSameLevel = 4

/** A seeded series of moves, with enough reverts that the tree is often sound. */
export function seriesOf(moves, { seed, length }) {
  return fc.sample(fc.oneof({ weight: 4, arbitrary: fc.constantFrom(...moves) }, { weight: 1, arbitrary: fc.constant(revert) }), { seed, numRuns: length, unbiased: true })
}

/** After each move, one session's quick pass must judge as a full proof in fresh sandboxes does. Now and then, both levels must also agree with cold ones in every detail. Returns the quick verdicts. */
export async function compareWarmWithCold({ from, files }, series) {
  const repo = createRepo({ from, files })
  const session = createVerifySession({ resident: true })
  onTestFinished(() => session.close())
  function read(path) {
    try {
      return readFileSync(join(repo, path), 'utf8')
    } catch {
      return undefined
    }
  }
  const verdicts = []
  for (const [step, move] of series.entries()) {
    const written = move(read)
    if (written === 'revert') git(repo, 'stash', '-uq')
    else if (written) writeFiles(repo, written)
    else continue
    const warm = await session.verify({ repo, level: 'quick' })
    const cold = await verify({ repo, level: 'full' })
    const where = `step ${step}:\n${git(repo, 'status', '--short')}\n${git(repo, 'diff')}`
    expect.soft(judgementOf(warm), where).toEqual(judgementOf(cold))
    if (verdicts.length % stepsPerSameLevel === 0) {
      expect.soft(essenceOf(warm), where).toEqual(essenceOf(await verify({ repo, level: 'quick' })))
      await session.heat()
      expect.soft(essenceOf(await session.verify({ repo, level: 'full' })), where).toEqual(essenceOf(cold))
    }
    verdicts.push(warm)
  }
  return verdicts
}

export const library = {
  from: 'test/fixtures/ts-lib',
  files: { 'src/order.ts': "import { total } from './price.ts'\nexport const due: number = total([{ cents: 1, quantity: 1 }])\n" },
}

export const libraryMoves = [
  swap('src/price.ts', '* line.q', '+ line.q'),
  swap('src/price.ts', 'cents: number', 'cents: bigint'),
  swap('src/price.ts', 'export function total', 'export function sum'),
  swap('src/slug.ts', 'title.trim()', '(title == "" ? 0 : title).trim()'),
  swap('src/slug.ts', "'-')", "'-'/**/)"),
  swap('src/slug.ts', 'string {', 'string {{'),
  swap('test/slug.test.ts', "'hello-world'", "'hello_world'"),
  swap('tsconfig.json', '"noEmit": true', '"noEmit": true, "noPropertyAccessFromIndexSignature": true'),
  swap('eslint.config.js', "'no-console': 'warn'", "'no-magic-numbers': 'error'"),
  add('src/label.ts', "import { unit } from './unit.ts'\nexport const label: string = unit\n"),
  add('src/unit.ts', "export const unit = 'cent'\n"),
  add('src/unit.ts', 'export const unit = 100\n'),
  add('test/order.test.ts', "import { expect, test } from 'vitest'\nimport { due } from '../src/order.ts'\ntest('is due', () => expect(due).toBe(1))\n"),
  remove('src/unit.ts'),
  remove('src/price.ts'),
  rename('src/order.ts', 'src/orders/due.ts'),
  rename('src/slug.ts', 'src/slugs.ts'),
]
