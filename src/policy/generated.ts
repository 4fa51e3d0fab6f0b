import { maxHeaderOffset } from './limits.ts'
import type { Source } from './source.ts'

const notice = /@generated\b|\bauto-?generated\b|\b(is|was|code) (automatically )?generated\b|\bgenerated (automatically|by|via)\b/i

/** True if a comment at the top says that a tool wrote the file. Anyone can write that, so ask it of the base. */
export const isGenerated = ({ syntax }: Source): boolean => syntax.comments.some(({ text, offset }) => offset < maxHeaderOffset && notice.test(text))
