import { expect, test } from 'vitest'
import { sfc } from '../graph/support.ts'
import { openVerifier } from '../support/verifier.ts'

/** A warm compiler with one language plugin, which lists no options that it reads. It spoils a component if `spoils` is true. */
async function withPlugin(name, spoils) {
  const files = {
    'package.json': JSON.stringify({ type: 'module', dependencies: { 'typescript': '5.9.3', 'vue': '3.5.13', 'vue-tsc': '3.4.5', [name]: 'file:./plugin' } }),
    'tsconfig.json': JSON.stringify({ compilerOptions: { module: 'preserve', target: 'es2022', types: [], skipLibCheck: true, noEmit: true }, vueCompilerOptions: { plugins: [`${name}/volar/spoil`] }, include: ['src'] }),
    'plugin/package.json': JSON.stringify({ name, version: '1.0.0' }),
    'plugin/volar/spoil.js': `const seen = new Set()
      module.exports = ({ modules }) => ({ version: 2.2, order: -1, parseSFC2(_name, _language, text) {
        if (${spoils}) return modules['@vue/language-core'].parse(text.replace('trim', 'trum'))
        seen.add(text)
      } })`,
    'src/unit/index.ts': "export const unit = 'cent'\n",
    'src/Price.vue': sfc("import { unit } from './unit'", '<p>{{ unit.trim() }}</p>'),
  }
  const { check } = await openVerifier({ from: '', files, resident: true })
  // A base that is spoilt too would excuse the error.
  return (edits, level = 'quick') => check(edits, { only: ['types'], level }).then(({ statuses, found, excused }) => [statuses.types, ...found, ...excused])
}

const failed = ['failed', 'types TS2339 src/Price.vue']

test("with the router's plugins, a component's code is kept when files come or go, and is still checked against them", async () => {
  const check = await withPlugin('vue-router', 'seen.has(text)')
  expect(await check({})).toEqual(['passed'])
  expect(await check({ 'src/other.ts': 'export {}\n' })).toEqual(['passed'])
  expect(await check({ 'src/unit.ts': 'export const unit = 100\n' })).toEqual(failed)
  expect(await check({})).toEqual(['passed'])
})

test('the full proof takes no kept code from any other plugin, which may read other files', async () => {
  const check = await withPlugin('reader', "require('node:fs').existsSync('flag.txt')")
  expect(await check({})).toEqual(['passed'])
  expect(await check({ 'flag.txt': '' }, 'full')).toEqual(failed)
})
