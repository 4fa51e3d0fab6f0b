import { stripVTControlCharacters } from 'node:util'
import { UserError } from '../core/errors.ts'
import type { Box, CommandResult } from '../sandbox/types.ts'
import { quotedOutputChars } from './limits.ts'

export async function withBox<T>(opening: Promise<Box>, use: (box: Box) => Promise<T>): Promise<T> {
  const box = await opening
  try {
    return await use(box)
  } finally {
    await box.close()
  }
}

export const outputOf = ({ stdout, stderr }: CommandResult): string => stripVTControlCharacters(`${stdout}\n${stderr}`).replace(/\n\s*\n/g, '\n').trim()

/** "<what> exited with 1: <what it said>". Tools put the cause first or last, so a long output loses its middle. */
export function describeFailure(what: string, result: CommandResult): string {
  const output = outputOf(result).replace(/\n(\s+at |Progress: resolved ).*/g, '')
  const half = quotedOutputChars / 2
  const quoted = output.length > quotedOutputChars ? `${output.slice(0, half)}\n[...]\n${output.slice(-half)}` : output
  const end = result.cap ? `reached the sandbox's ${result.cap} limit` : result.code === null ? 'was killed' : `exited with ${result.code}`
  return `${what} ${end}${quoted ? `:\n${quoted}` : '.'}`
}

/** Runs a step of Mergeproof's own, which has no reason to fail, and returns its output. */
export async function shell(box: Box, script: string, input?: string): Promise<string> {
  const result = await box.exec(['sh', '-ec', script], { input })
  if (result.code !== 0) throw new UserError('sandbox', describeFailure(`In the sandbox, \`${script}\``, result))
  return result.stdout
}

export const nulSeparated = (paths: readonly string[]): string => paths.map((path) => `${path}\0`).join('')

/** Makes the box's tree a git repository, and notes the time, for `writtenSince`. */
export const markStart = 'git init -q --template= . && touch /tmp/.started'

/** Tests for `find`. Hard links are cache files, whose times move whenever another process links them. */
export const writtenSince = '-cnewer /tmp/.started -links 1'
