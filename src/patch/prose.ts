import { parseReply } from './reply.ts'

/** What a reply says outside its edits, without the code fences that held them. */
export function proseOf(reply: string): string {
  return parseReply(reply).prose.filter((line) => !/^\s*(`{3,}|~{3,})[\w-]*\s*$/.test(line)).join('\n').trim()
}
