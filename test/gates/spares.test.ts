import { expect, test } from 'vitest'
import { changesOf, libraryFile, openVerifier } from '../support/verifier.ts'

const slug = libraryFile('src/slug.ts')
const probe = `import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { expect, test } from 'vitest'
test.runIf(readFileSync('/proc/' + process.ppid + '/environ', 'utf8').includes('HEAD_START'))('started early', () => {
  expect(existsSync('mark')).toBe(false)
  writeFileSync('mark', '')
  expect(() => writeFileSync('test/slug.test.ts', '')).toThrow()
})`

test('a full proof takes a box that was opened ahead of it, once, with its own tree and locks, unless a test or a config differs', async () => {
  const { verifier, check } = await openVerifier({ files: { 'test/early.test.ts': probe }, resident: true })
  async function prove(edits, heated = {}) {
    await verifier.heat(changesOf(heated), 'full')
    const { found, tests } = await check(edits, { level: 'full', only: ['tests'] })
    return { found, early: tests.find(({ title }) => title === 'started early').status }
  }
  const broken = { 'src/slug.ts': slug.replace("'-'", "'_'") }
  const sound = { 'src/slug.ts': `${slug}// More.\n` }
  expect(await prove(sound)).toEqual({ found: [], early: 'skipped' })
  expect(await prove(broken, sound)).toEqual({ found: [expect.stringContaining('test-failed')], early: 'passed' })
  expect(await prove(sound, broken)).toEqual({ found: [], early: 'passed' })
  expect(await prove({ 'test/slug.test.ts': `${libraryFile('test/slug.test.ts')}// More.\n` })).toEqual({ found: [], early: 'skipped' })
  expect(await prove({ '.env.test': 'MORE=1\n' })).toEqual({ found: [], early: 'skipped' })
})
