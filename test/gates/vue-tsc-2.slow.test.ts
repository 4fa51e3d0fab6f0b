import { expect, test } from 'vitest'
import { sfc } from '../graph/support.ts'
import { openVerifier } from '../support/verifier.ts'

// vue-tsc 2.2 generates other code for a component once it has seen it a few times.
test("a warm vue-tsc 2.2 keeps finding a component's errors, at their lines", { timeout: 600_000 }, async () => {
  const files = {
    'package.json': JSON.stringify({ type: 'module', dependencies: { 'typescript': '5.9.3', 'vue': '3.5.13', 'vue-tsc': '2.2.12' } }),
    'tsconfig.json': JSON.stringify({ compilerOptions: { module: 'preserve', target: 'es2022', types: [], skipLibCheck: true }, include: ['src'] }),
    'src/unit.ts': "export const unit = 'cent'\n",
    'src/Price.vue': sfc("import { unit } from './unit'\nconst { cents } = defineProps<{ cents: number }>()\nconst size = unit.length", '<Transition><p>{{ cents + size }}</p></Transition>\n  <p>{{ unit.trim() }}</p>'),
  }
  const { check } = await openVerifier({ from: null, files, resident: true })
  for (const round of [1, 2, 3, 4]) {
    const { diagnostics } = await check({ 'src/unit.ts': 'export const unit = 100\n', [`src/new${round}.ts`]: 'export {}\n' }, { only: ['types'] })
    expect(diagnostics.map(({ path, line, code }) => `${path}:${line} ${code}`), `round ${round}`).toEqual(['src/Price.vue:4 TS2339', 'src/Price.vue:9 TS2339'])
  }
})
