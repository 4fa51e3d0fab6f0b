import { run } from 'node:test'
import { inspect } from 'node:util'
import { defineWorker } from '../worker.ts'
import type { RawError, RawRun } from './runner.ts'

function toError(wrapper: Error): RawError {
  const error: Error & { expected?: unknown; actual?: unknown } = wrapper.cause instanceof Error ? wrapper.cause : wrapper
  const values = 'expected' in error && { expected: inspect(error.expected), actual: inspect(error.actual) }
  return { name: error.name, message: error.message, stack: error.stack, ...values }
}

/** One file at a time, since events name the file that declares a test, which may be a helper. */
async function runFile(path: string, execArgv: string[]): Promise<RawRun['files'][number]> {
  const file: RawRun['files'][number] = { path, errors: [], tests: [] }
  const titles: string[] = []
  let stderr = ''
  for await (const { type, data } of run({ files: [path], execArgv })) {
    if (type === 'test:stderr') stderr += data.message
    if (type === 'test:start') titles.splice(data.nesting, Infinity, data.name)
    if (type !== 'test:pass' && type !== 'test:fail') continue
    const wrapper = type === 'test:fail' ? (data.details.error as Error & { failureType?: string }) : undefined
    if (data.nesting === 0 && path.endsWith(data.name)) {
      // Node prints the offending line above an uncaught error, so only what follows is kept.
      const [, name, message = 'The process failed outside any test.'] = /^(\w*Error)\b.*?: (.*)/m.exec(stderr) ?? []
      if (wrapper) file.errors.push({ name, message, stack: stderr })
    } else if (data.details.type === 'suite') {
      if (wrapper && wrapper.failureType !== 'subtestsFailed') file.errors.push(toError(wrapper))
    } else {
      const status = data.skip || data.todo ? 'skipped' : wrapper ? 'failed' : 'passed'
      file.tests.push({ title: [...titles.slice(0, data.nesting), data.name].join(' > '), status, error: wrapper && status === 'failed' ? toError(wrapper) : undefined })
    }
  }
  return file
}

export const runNodeTests = defineWorker(import.meta, 'node:test', async ({ paths, execArgv }: { paths: string[]; execArgv: string[] }): Promise<RawRun> => {
  const files: RawRun['files'] = []
  for (const path of paths) files.push(await runFile(path, execArgv))
  return { files, errors: [] }
})
