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
  /** With `\n` between lines, and none after the last. */
  text: string
  readonly #bom: string
  /** One for each line; the last is empty if the file has no final newline. */
  #ends: string[]

  constructor(content: Buffer) {
    if (content.length > maxFileBytes) throw new Refusal('too-large', `Files over ${maxFileBytes / 1e6} MB cannot be edited.`)
    if (!isUtf8(content) || content.includes(0)) throw new Refusal('not-utf8', 'This file is not UTF-8 text, so an edit could corrupt it. Convert it first.')
    const whole = content.toString()
    this.#bom = whole.startsWith('\uFEFF') ? '\uFEFF' : ''
    this.#ends = whole.match(/\r?\n/g) ?? []
    if (!whole.endsWith('\n')) this.#ends.push('')
    this.text = whole.slice(this.#bom.length, whole.length - this.#ends.at(-1)!.length).replaceAll('\r\n', '\n')
  }

  /** Line breaks inside the match keep their bytes, as far as they go. Further ones copy the end of its last line. */
  splice({ start, end, text }: Splice): void {
    const first = countBreaks(this.text.slice(0, start))
    const old = this.#ends.slice(first, first + countBreaks(this.text.slice(start, end)))
    const usual = this.#ends[first + old.length] || this.#ends.at(-2) || '\n'
    const added = Array.from({ length: countBreaks(text) }, (_, index) => old[index] ?? usual)
    if (added.length !== old.length) this.#ends = this.#ends.slice(0, first).concat(added, this.#ends.slice(first + old.length))
    this.text = this.text.slice(0, start) + text + this.text.slice(end)
  }

  toBuffer(): Buffer {
    const lines = this.text === '' ? [] : this.text.split('\n')
    return Buffer.from(this.#bom + lines.map((line, index) => line + this.#ends[index]).join(''))
  }
}
