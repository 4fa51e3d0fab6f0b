import { expect, test } from 'vitest'
import { sfc } from '../graph/support.ts'
import { openVerifier } from '../support/verifier.ts'

const project = (folder, strict) => JSON.stringify({ compilerOptions: { module: 'preserve', target: 'es2022', types: [], skipLibCheck: true, noEmit: true, strict }, include: [folder] })
const price = (label) => sfc("import { unit } from './unit'\nconst cents = 1", `<Transition><p>${label} {{ cents }}</p></Transition>\n  <p>{{ unit.trim() }}</p>`)

// vue-tsc 2.2 generates other code for a component once it has been edited twice. Here only the lax project sees those edits.
test('a warm vue-tsc 2.2 finds an error in a component that a project last saw before it was edited', async () => {
  const files = {
    'package.json': JSON.stringify({ type: 'module', dependencies: { 'typescript': '5.9.3', 'vue': '3.5.13', 'vue-tsc': '2.2.12' } }),
    'tsconfig.json': JSON.stringify({ files: [], references: [{ path: './tsconfig.lax.json' }, { path: './tsconfig.strict.json' }] }),
    'tsconfig.lax.json': project('src', false),
    'tsconfig.strict.json': project('lib', true),
    'lib/index.ts': "export { default } from '../src/Price.vue'\n",
    'src/unit.ts': "export const unit = 'cent'\n",
    'src/Price.vue': price('Price'),
  }
  const { check } = await openVerifier({ from: '', files, resident: true })
  const errorsWith = async (edits) => (await check(edits, { only: ['types'] })).diagnostics.map(({ path, line, code }) => `${path}:${line} ${code}`)
  expect(await errorsWith({})).toEqual([])
  for (const label of ['Price', 'Cost', 'Fee']) expect(await errorsWith({ 'lib/index.ts': 'export {}\n', 'src/Price.vue': price(label) })).toEqual([])
  expect(await errorsWith({ 'src/unit.ts': 'export declare const unit: string | undefined\n' })).toEqual(['src/Price.vue:8 TS18048'])
})
