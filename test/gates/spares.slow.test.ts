import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { changesOf, openVerifier } from '../support/verifier.ts'

/** Fails a build unless its process has built the blank app before. */
const needsHeadStart = `import { existsSync, readFileSync } from 'node:fs'
export default () => {
  if (process.argv[1].endsWith('serve.ts') && existsSync('public/early.txt') && !readFileSync('/proc/self/environ', 'utf8').includes('HEAD_START')) throw new Error('Not early')
}`

test.each([['examples/teamspace', 'app/app.vue'], ['eval/apps/bookshelf', 'app.vue']])("%s is built by a Nuxt that has warmed up, from the change's own files", async (from, app) => {
  const { verifier, check } = await openVerifier({ from, files: { 'modules/early.ts': needsHeadStart }, resident: true })
  const prove = async (edits) => (await check(edits, { level: 'full', only: ['render'] }).finally(() => verifier.heat(changesOf({}), 'full'))).found
  const early = { 'public/early.txt': 'yes' }
  expect(await prove(early)).toEqual([expect.stringContaining('render build')])
  expect(await prove(early)).toEqual([])
  const broken = readFileSync(`${from}/${app}`, 'utf8').replace('<NuxtPage', '{{ Math.random() }}<NuxtPage')
  expect(await prove({ ...early, [app]: broken })).toContainEqual(expect.stringContaining('hydration'))
})
