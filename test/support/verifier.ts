import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { createVerifier } from '../../src/gates/verifier.ts'
import { openBase } from '../../src/pipeline/base.ts'
import { selectSandbox } from '../../src/sandbox/select.ts'
import { createRepo, projectRoot } from './repo.ts'

export const library = 'test/fixtures/ts-lib'

export const libraryFile = (path) => readFileSync(join(projectRoot, library, path), 'utf8')

/** `null` deletes a file, and `{ from, text }` renames one. */
export function changesOf(files) {
  return Object.entries(files).flatMap(([path, value]) => {
    if (value?.from) return [...changesOf({ [value.from]: null }), { path, content: Buffer.from(value.text), mode: 'file', renamedFrom: value.from }]
    return { path, content: value === null ? null : Buffer.from(value), mode: 'file' }
  })
}

/** A verifier for a new repository. `check` adds `statuses` by gate, and `found` as "gate code path" lines. */
export async function openVerifier({ from = library, files = {}, ...options } = {}) {
  const verifier = createVerifier({ ...(await openBase(createRepo({ from, files }))), sandbox: await selectSandbox(), ...options })
  onTestFinished(() => verifier.close())
  async function check(edits, request = {}) {
    const verdict = await verifier.check({ changes: changesOf(edits), level: 'quick', ...request })
    const lines = (findings) => findings.map(({ gate, code, path }) => `${gate} ${code} ${path}`)
    const statuses = Object.fromEntries(verdict.gates.map(({ name, status }) => [name, status]))
    return { ...verdict, statuses, found: lines(verdict.diagnostics), excused: lines(verdict.reported) }
  }
  return { verifier, check }
}
