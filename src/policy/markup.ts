import { type AttributeNode, type DirectiveNode, type ElementNode, NodeTypes } from '@vue/compiler-core'
import type { Node } from 'oxc-parser'
import type { Syntax } from './syntax.ts'

export type Prop = AttributeNode | DirectiveNode

/** `title` for `title` and `:title`, `@click` for any click handler, `v-if` for other directives. */
export function propName(prop: Prop): string {
  if (prop.type === NodeTypes.ATTRIBUTE) return prop.name
  const argument = prop.arg?.loc.source
  if (argument && prop.name === 'bind') return argument
  return argument && prop.name === 'on' ? `@${argument}` : `v-${prop.name}`
}

export const propValue = (prop: Prop): string => (prop.type === NodeTypes.ATTRIBUTE ? prop.value?.content : prop.exp?.loc.source) ?? ''

export function expressionOf(syntax: Syntax, { exp }: DirectiveNode): Node | undefined {
  if (!exp) return undefined
  const isInside = (node: Node) => syntax.blockOf(node) === 'template' && syntax.offsetOf(node) >= exp.loc.start.offset && syntax.offsetOf(node) < exp.loc.end.offset
  return syntax.all('ExpressionStatement').map(({ expression }) => expression).find(isInside)
}

/** The elements that hold an offset, outermost first. */
export const elementsAround = ({ elements }: Syntax, offset: number): ElementNode[] => elements.filter(({ loc }) => loc.start.offset <= offset && offset < loc.end.offset)
