import { isUtf8 } from 'node:buffer'
import { createHash } from 'node:crypto'
import { deflateSync } from 'node:zlib'
import { structuredPatch } from 'diff'
import { type Change, type FileMode, type FileTree, mergeChanges } from '../core/tree.ts'
import { diffEditLength } from './limits.ts'
import { gitModes } from './modes.ts'

interface Side {
  path: string
  content: Buffer
  mode: FileMode
}

const base85 = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~'
/** A line of a binary patch starts with the letter for its number of bytes. */
const lineLengths = base85.slice(10, 62)

function quote(path: string): string {
  const escaped = path.replace(/["\\]|[^ -\uffff]/g, (char) => `\\${char.charCodeAt(0).toString(8).padStart(3, '0')}`)
  return escaped === path ? path : `"${escaped}"`
}

function blobId(side: Side | undefined): string {
  return side ? createHash('sha1').update(`blob ${side.content.length}\0`).update(side.content).digest('hex') : '0'.repeat(40)
}

function binaryBody(before: Side | undefined, after: Side | undefined): string[] {
  const packed = deflateSync(after?.content ?? '')
  const lines = [`index ${blobId(before)}..${blobId(after)}`, 'GIT binary patch', `literal ${after?.content.length ?? 0}`]
  for (let start = 0; start < packed.length; start += lineLengths.length) {
    const bytes = packed.subarray(start, start + lineLengths.length)
    const padded = Buffer.concat([bytes], Math.ceil(bytes.length / 4) * 4)
    let line = lineLengths[bytes.length - 1]!
    for (let at = 0; at < padded.length; at += 4) line += [4, 3, 2, 1, 0].map((power) => base85[Math.floor(padded.readUInt32BE(at) / 85 ** power) % 85]).join('')
    lines.push(line)
  }
  return [...lines, '']
}

function wholeFileHunk(before: string, after: string) {
  const [removed = [], added = []] = [before, after].map((text) => text.match(/[^\n]*\n|[^\n]+/g) ?? [])
  const mark = (sign: string) => (line: string) => (line.endsWith('\n') ? sign + line.slice(0, -1) : `${sign}${line}\n\\ No newline at end of file`)
  return { oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines: [...removed.map(mark('-')), ...added.map(mark('+'))] }
}

function textBody(before: Side | undefined, after: Side | undefined): string[] {
  const [oldText = '', newText = ''] = [before, after].map((side) => side?.content.toString())
  if (oldText === newText) return []
  const shortest = before && after && structuredPatch('', '', oldText, newText, '', '', { context: 3, maxEditLength: diffEditLength })
  const range = (start: number, count: number) => `${count === 0 ? start - 1 : start},${count}`
  // The tab tells `patch` where a name with spaces ends.
  const label = (prefix: string, side?: Side) => (side ? quote(prefix + side.path) + (side.path.includes(' ') ? '\t' : '') : '/dev/null')
  const hunks = (shortest?.hunks ?? [wholeFileHunk(oldText, newText)]).flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`,
    ...lines,
  ])
  return [`--- ${label('a/', before)}`, `+++ ${label('b/', after)}`, ...hunks]
}

function headerOf(before: Side | undefined, after: Side | undefined): string[] {
  if (!before) return [`new file mode ${gitModes[after!.mode]}`]
  if (!after) return [`deleted file mode ${gitModes[before.mode]}`]
  return [
    ...(before.mode === after.mode ? [] : [`old mode ${gitModes[before.mode]}`, `new mode ${gitModes[after.mode]}`]),
    ...(before.path === after.path ? [] : [`rename from ${quote(before.path)}`, `rename to ${quote(after.path)}`]),
  ]
}

function fileDiff(before: Side | undefined, after: Side | undefined): string {
  // Git writes a change of kind as a deletion and a creation.
  if (before && after && (before.mode === 'symlink') !== (after.mode === 'symlink')) return fileDiff(before, undefined) + fileDiff(undefined, after)
  const isBinary = [before, after].some((side) => side && (side.content.includes(0) || !isUtf8(side.content)))
  const body = before && after?.content.equals(before.content) ? [] : (isBinary ? binaryBody : textBody)(before, after)
  const title = `diff --git ${quote(`a/${(before ?? after)!.path}`)} ${quote(`b/${(after ?? before)!.path}`)}`
  return `${[title, ...headerOf(before, after), ...body].join('\n')}\n`
}

/** The changes as a patch that `git apply` takes, with renames, modes, links and binary files. */
export function unifiedDiff(base: FileTree, changes: readonly Change[]): string {
  const net = mergeChanges(base, changes).sort((a, b) => (a.path < b.path ? -1 : 1))
  const deleted = new Set(net.filter(({ content }) => !content).map(({ path }) => path))
  const baseSide = (path: string) => base.mode(path) && { path, content: base.read(path)!, mode: base.mode(path)! }
  const sources = new Map<string, string>()
  for (const { path, content, renamedFrom } of net) {
    if (content && renamedFrom && !base.mode(path) && deleted.delete(renamedFrom)) sources.set(path, renamedFrom)
  }
  const listed = net.filter(({ path, content }) => content ?? deleted.has(path))
  return listed.map(({ path, content, mode }) => fileDiff(baseSide(sources.get(path) ?? path), content ? { path, content, mode } : undefined)).join('')
}
