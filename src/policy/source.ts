import type { Node } from 'oxc-parser'
import { maxSourceBytes } from '../graph/limits.ts'
import type { Graph } from '../graph/types.ts'
import { locator } from '../syntax/lines.ts'
import { isParseable } from '../syntax/parse.ts'
import { type Syntax, syntaxOf } from './syntax.ts'

/** One file on one side of a patch. Nothing is read or parsed until a rule asks. */
export class Source {
  readonly graph: Graph
  readonly path: string
  #text?: string
  #lines?: string[]
  #syntax?: Syntax
  #locate?: ReturnType<typeof locator>

  constructor(graph: Graph, path: string) {
    this.graph = graph
    this.path = path
  }

  get content(): Buffer {
    return (this.graph.tree.mode(this.path) !== 'symlink' && this.graph.tree.read(this.path)) || Buffer.alloc(0)
  }

  get text(): string {
    return (this.#text ??= this.content.toString('utf8'))
  }

  get isCode(): boolean {
    return isParseable(this.path) && this.content.length <= maxSourceBytes
  }

  /** Empty for anything but a script or a component. */
  get syntax(): Syntax {
    return (this.#syntax ??= this.isCode ? syntaxOf(this.path, this.content) : syntaxOf('empty.ts', Buffer.alloc(0)))
  }

  lineOf(place: Node | number): number {
    return (this.#locate ??= locator(this.text))(typeof place === 'number' ? place : this.syntax.offsetOf(place)).line
  }

  lineText(line: number): string {
    return (this.#lines ??= this.text.split('\n'))[line - 1] ?? ''
  }
}

/** Code without the differences that a formatter makes. */
export const squeeze = (code: string): string => code.replace(/[\s;]+|,(?=\s*([)\]}]|$))/g, '').replace(/["`]/g, "'")
