import { type Directive, readDirective } from './directive.ts'
import type { EditCode, EditError } from './errors.ts'

export interface Block {
  kind: 'block'
  path: string
  node?: string
  search: string[]
  replace: string[]
  /** Where the block opens in the reply. */
  line: number
}

export type Edit = Block | { kind: 'delete'; path: string } | { kind: 'rename'; path: string; to: string }

interface Reply {
  edits: Edit[]
  errors: EditError[]
  prose: string[]
}

const opener = /^(\s*)(<{7,})\s*SEARCH\s*$/
const closer = /^(\s*)(>{7,})\s*REPLACE\s*$/
const strayMarker = /^\s*(<{3,}\s*SEARCH|>{3,}\s*REPLACE)\b/i
const cutOpener = /^\s*<{3,}( ?S\w*)?$/

/** The lines of the block that opens at `first`. Only markers of the opener's length and indentation count. */
function readBlock(lines: string[], first: number, indent: string, size: number) {
  const isMarker = (pattern: RegExp, line: string) => {
    const [, itsIndent, marker] = pattern.exec(line) ?? []
    return itsIndent === indent && marker?.length === size
  }
  const divider = indent + '='.repeat(size)
  const body: string[] = []
  const dividers: number[] = []
  for (let at = first + 1; at < lines.length && !isMarker(opener, lines[at]!); at++) {
    const line = lines[at]!
    if (isMarker(closer, line)) return { body, dividers, closed: true }
    if (line.trimEnd() === divider) dividers.push(body.length)
    body.push(line.startsWith(indent) ? line.slice(indent.length) : line)
  }
  return { body, dividers, closed: false }
}

/** Splits a reply into edits and prose. Never throws: what is wrong with the reply is in `errors`. */
export function parseReply(text: string): Reply {
  const lines = text.replace(/^\uFEFF/, '').trimEnd().split(/\r\n?|\n/)
  const reply: Reply = { edits: [], errors: [], prose: [] }
  let path: string | undefined
  let node: string | undefined
  /** The FILE or NODE line that no block has followed yet. */
  let waiting: (Directive & { line: number }) | undefined

  const fail = (code: EditCode, line: number, message: string) =>
    reply.errors.push({ code, path: path ?? null, message: `Line ${line} of the edits: ${message}` })

  function settle(): void {
    if (waiting) fail('missing-block', waiting.line, `no SEARCH/REPLACE block follows this ${waiting.keyword} line. A new file needs one too, with an empty SEARCH.`)
    waiting = node = undefined
  }

  function takeDirective(directive: Directive, line: number): void {
    const { keyword, value, to, casual } = directive
    if (keyword === 'NODE') {
      if (node !== undefined) settle()
      node = value
      waiting = { ...directive, line }
      return
    }
    // Models often name a file in a heading, then again above its block or in its DELETE line.
    if (value === path && node === undefined) waiting = undefined
    settle()
    path = keyword === 'FILE' ? value : to
    if (keyword === 'FILE') waiting = casual ? undefined : { ...directive, line }
    else if (keyword === 'DELETE') reply.edits.push({ kind: 'delete', path: value })
    else if (to) reply.edits.push({ kind: 'rename', path: value, to })
    else fail('missing-path', line, 'write a rename as "RENAME: old -> new".')
  }

  function takeBlock({ body, dividers, closed }: ReturnType<typeof readBlock>, line: number, size: number): void {
    const [divider, second] = dividers
    if (!closed) fail('unclosed-block', line, `this block has no "${'>'.repeat(size)} REPLACE" line. The reply may have been cut off.`)
    else if (divider === undefined) fail('malformed-block', line, `this block has no "${'='.repeat(size)}" line.`)
    else if (second !== undefined) fail('ambiguous-divider', line, 'this block has more than one divider. If one is content, make all three markers longer.')
    else if (path === undefined) fail('missing-path', line, 'put a "FILE: path" line before this block.')
    else reply.edits.push({ kind: 'block', path, node, search: body.slice(0, divider), replace: body.slice(divider + 1), line })
    waiting = node = undefined
  }

  for (let at = 0; at < lines.length; at++) {
    const line = lines[at]!
    const [, indent = '', marker] = opener.exec(line) ?? []
    const directive = readDirective(line)
    if (marker) {
      const block = readBlock(lines, at, indent, marker.length)
      takeBlock(block, at + 1, marker.length)
      at += block.body.length + Number(block.closed)
    } else if (directive) takeDirective(directive, at + 1)
    else if (strayMarker.test(line)) {
      fail('malformed-block', at + 1, 'this marker is part of no block. The three markers stand on their own lines and have one length, 7 or more.')
      waiting = undefined
    } else if (at === lines.length - 1 && cutOpener.test(line)) fail('unclosed-block', at + 1, 'the reply ends inside a marker. It may have been cut off.')
    else reply.prose.push(line)
  }
  if (reply.edits.length > 0) settle()
  return reply
}
