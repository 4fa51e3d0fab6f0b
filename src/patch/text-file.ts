import { isUtf8 } from 'node:buffer'
import { Refusal } from './errors.ts'
import { maxFileBytes } from './limits.ts'

/** Puts `text` in the place of the offsets `start` to `end`. */
export interface Splice {
  start: number
  end: number
  text: string
}

export function countBreaks(text: string): number {
  let count = 0
  for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) count++
  return count
}

/** A file as edits see it. What they must not change (BOM, each line's own end, the final newline) is kept aside. */
export class TextFile {
  /** Every line ends with `\n`, the last one too. */
  text: string
  readonly #bom: string
  readonly #hasFinalNewline: boolean
  #ends: string[]

  constructor(content: Buffer) {
    if (content.length > maxFileBytes) throw new Refusal('too-large', `Files over ${maxFileBytes / 1e6} MB cannot be edited.`)
    if (!isUtf8(content) || content.includes(0)) throw new Refusal('not-utf8', 'This file is not UTF-8 text, so an edit could corrupt it. Convert it first.')
    const whole = content.toString()
    this.#bom = whole.startsWith('\uFEFF') ? '\uFEFF' : ''
    this.#ends = whole.match(/\r?\n/g) ?? []
    this.text = whole.slice(this.#bom.length).replaceAll('\r\n', '\n')
    this.#hasFinalNewline = this.text === '' || this.text.endsWith('\n')
    if (this.#hasFinalNewline) return
    this.text += '\n'
    this.#ends.push(this.#ends.at(-1) ?? '\n')
  }

  /** Line breaks inside the match keep their bytes, as far as they go. Further ones copy the end of its last line. */
  splice({ start, end, text }: Splice): void {
    const [removed, added] = [countBreaks(this.text.slice(start, end)), countBreaks(text)]
    if (removed !== added) {
      const first = countBreaks(this.text.slice(0, start))
      const further = Array<string>(Math.max(0, added - removed)).fill(this.#ends[first + removed] ?? '\n')
      this.#ends = this.#ends.slice(0, first + Math.min(removed, added)).concat(further, this.#ends.slice(first + removed))
    }
    this.text = this.text.slice(0, start) + text + this.text.slice(end)
  }

  toBuffer(): Buffer {
    const ends = this.#hasFinalNewline ? this.#ends : this.#ends.slice(0, -1)
    return Buffer.from(this.#bom + this.text.split('\n').map((line, index) => line + (ends[index] ?? '')).join(''))
  }
}
