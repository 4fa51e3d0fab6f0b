import { expect, test } from 'vitest'
import { sfc } from '../graph/support.ts'
import { openVerifier } from '../support/verifier.ts'

/** It lists no options that it reads, and spoils any text that it has parsed before. */
const plugin = `const seen = new Set()
module.exports = ({ modules }) => ({
  version: 2.2,
  order: -1,
  parseSFC2(_name, _language, text) {
    if (seen.has(text)) return modules['@vue/language-core'].parse(text.replace('trim', 'trum'))
    seen.add(text)
  },
})`

test("a component's code is not generated again when files come or go, and is still checked against them", async () => {
  const files = {
    'package.json': JSON.stringify({ type: 'module', dependencies: { 'typescript': '5.9.3', 'vue': '3.5.13', 'vue-tsc': '3.4.5' } }),
    'tsconfig.json': JSON.stringify({ compilerOptions: { module: 'preserve', target: 'es2022', types: [], skipLibCheck: true, noEmit: true }, vueCompilerOptions: { plugins: ['./plugin.cjs'] }, include: ['src'] }),
    'plugin.cjs': plugin,
    'src/unit/index.ts': "export const unit = 'cent'\n",
    'src/Price.vue': sfc("import { unit } from './unit'", '<p>{{ unit.trim() }}</p>'),
  }
  const { check } = await openVerifier({ from: '', files, resident: true })
  const foundWith = async (edits) => (await check(edits, { only: ['types'] })).found
  expect(await foundWith({})).toEqual([])
  // The base would be spoilt too, and excuse the error.
  expect(await check({ 'src/other.ts': 'export {}\n' }, { only: ['types'] })).toMatchObject({ statuses: { types: 'passed' }, excused: [] })
  expect(await foundWith({ 'src/unit.ts': 'export const unit = 100\n' })).toEqual(['types TS2339 src/Price.vue'])
  expect(await foundWith({})).toEqual([])
})
