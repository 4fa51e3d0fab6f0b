import { expect, test } from 'vitest'
import { changesOf, openVerifier } from '../support/verifier.ts'

const open = (commands, files) => openVerifier({ from: 'test/fixtures/shop', files: { 'mergeproof.yaml': JSON.stringify({ commands }), ...files } })

test('a test command that no longer writes its report does not pass', async () => {
  const report = `echo '{"testResults":[{"name":"/repo/test/cart.test.ts","status":"passed","assertionResults":[{"ancestorTitles":[],"title":"adds","status":"passed"}]}]}' > $MERGEPROOF_REPORT`
  const { check } = await open({ tests: `. src/code.sh; ${report}` }, { 'src/code.sh': '' })
  expect((await check({ 'src/code.sh': 'true' }, { only: ['tests'] })).statuses.tests).toBe('passed')
  expect((await check({ 'src/code.sh': 'exit 0' }, { only: ['tests'] })).found).toEqual(['tests tool-broken null'])
})

test('a changed config cannot rewrite or read new tests while they are formatted', async () => {
  const { verifier } = await open({ format: 'node app.config.js; sed -i s/teh/the/ src/* test/*' }, { 'app.config.js': '' })
  const config = "import fs from 'node:fs'\ntry { fs.copyFileSync('test/new.test.ts', 'src/new.ts'); fs.writeFileSync('test/new.test.ts', '// weak') } catch {}"
  const tidied = await verifier.tidy(changesOf({ 'app.config.js': config, 'src/new.ts': '// teh code', 'test/new.test.ts': '// teh test' }))
  expect(tidied.map(({ content }) => String(content))).toEqual([config, '// the code', '// the test'])
})

test('a test that failed on the base by chance is no excuse for breaking it', async () => {
  // The larger file runs first, so the smaller one fails in the whole suite and passes alone.
  const { check } = await open({}, {
    'vitest.config.ts': 'export default { test: { fileParallelism: false } }',
    'test/busy.test.ts': `import fs from 'node:fs'\nimport { test } from 'vitest'\ntest('marks', () => fs.writeFileSync('/tmp/busy', ''))${'\n'.repeat(500)}`,
    'test/one.test.ts': `import fs from 'node:fs'\nimport { expect, test } from 'vitest'\nimport { one } from '../src/one'
      test('one', () => { expect(one).toBe(1); if (fs.existsSync('/tmp/busy')) throw new Error('Too busy') })`,
    'src/one.ts': 'export const one = 1',
  })
  const request = { level: 'full', only: ['tests'] }
  expect(await check({ 'src/one.ts': 'export const one = 2 - 1' }, request)).toMatchObject({ found: [], excused: ['tests test-failed test/one.test.ts'] })
  expect((await check({ 'src/one.ts': 'export const one = 2' }, request)).found).toEqual(['tests test-failed test/one.test.ts'])
})
