import { stripVTControlCharacters } from 'node:util'
import type { FileTree } from '../../core/tree.ts'
import { guestRoot } from '../../sandbox/types.ts'
import type { Finding } from '../findings.ts'
import { maxFailureCharacters, maxFrames } from '../tool-limits.ts'
import { repoPathOf } from '../workbench.ts'
import type { RawError, RawRun, SuiteRun, TestOutcome } from './runner.ts'

const codeFrame = /^\s*(❯|>)?\s*\d*\s*[|│](?:\s.*)?$/
const stackLine = /^\s*(at|❯) .*(:\d+:\d+|<anonymous>|native|index \d+)\)?$/
const quotedAssertion = /(The expression evaluated to a falsy value):\n\n.*/

/** Runners and compilers quote the lines around an error, and whoever reads this may not see the tests. */
export function withoutSource(text: string): string {
  const lines = stripVTControlCharacters(text).replace(quotedAssertion, '$1').split('\n')
  return lines.filter((line) => !codeFrame.test(line) && !stackLine.test(line)).join('\n').replaceAll(`${guestRoot}/`, '').replace(/\n{3,}/g, '\n\n').trim()
}

function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}…` : text
}

function messageOf({ message, expected, actual }: RawError): string {
  const values = expected === actual ? [] : [`Expected: ${expected}`, `Actual: ${actual}`]
  return [withoutSource(message), ...values.map(stripVTControlCharacters)].map((part) => clip(part, maxFailureCharacters / 3)).join('\n')
}

function framesOf(tree: FileTree, { stack = '' }: RawError): TestOutcome['frames'] {
  const places = [...stack.matchAll(/^\s*at .*?(file:\/\/)?(\/.+?)(?:\?.*?)?:(\d+):\d+\)?$/gm)]
  const frames = places.map(([, isUrl, path = '', line]) => ({ path: repoPathOf('', isUrl ? decodeURI(path) : path), line: Number(line) }))
  return frames.filter(({ path }) => tree.mode(path)).slice(0, maxFrames)
}

export function toSuiteRun(tree: FileTree, { files, errors, lines }: RawRun): SuiteRun {
  const problem = (code: string, path: string | undefined, error: RawError): Finding => ({
    code,
    path: path ? repoPathOf('', path) : null,
    line: null,
    message: `${error.name ?? 'Error'}: ${messageOf(error)}`,
    frames: framesOf(tree, error),
  })
  const tests = files.flatMap(({ path, tests: own }) =>
    own.map(({ title, status, error }) => ({
      path: repoPathOf('', path),
      title,
      status,
      ...(error && { error: { name: error.name ?? 'Error', message: messageOf(error) }, frames: framesOf(tree, error) }),
    })),
  )
  const problems = [...files.flatMap((file) => file.errors.map((error) => problem('suite-failed', file.path, error))), ...errors.map((error) => problem('unhandled-error', error.path, error))]
  return { files: [...new Set(files.map(({ path }) => repoPathOf('', path)))], tests, problems, lines }
}
