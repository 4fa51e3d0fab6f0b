import { expect, test } from 'vitest'
import { libraryFile, openVerifier } from '../support/verifier.ts'

test('an ESLint preset that offers to install a plugin is not left waiting for an answer', async () => {
  const asking = `${libraryFile('eslint.config.js')}\nif (process.stdout.isTTY !== false) await new Promise(() => {})\n`
  const { check } = await openVerifier({ files: { 'eslint.config.js': asking } })
  expect((await check({ 'src/same.ts': 'export const same = (a: number, b: number) => a == b\n' })).found).toEqual(['lint eqeqeq src/same.ts'])
})
