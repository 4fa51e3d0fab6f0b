import type { DirectiveNode, ElementNode, ExpressionNode, RootNode, TemplateChildNode } from '@vue/compiler-core'
import { ElementTypes, NodeTypes } from '@vue/compiler-core'

export interface TemplateScan {
  /** The template's expressions as one script, with a block for each `v-for` and slot, so that scopes are real. */
  script: string
  /** From an offset in `script` to one in the file. */
  offsetOf(start: number): number
  tags: { name: string; offset: number }[]
  dynamicTags: boolean
  layouts: string[]
}

const camelize = (name: string): string => name.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase())

/** As Vue resolves a tag. */
export const componentName = (tag: string): string => camelize(tag).replace(/^./, (letter) => letter.toUpperCase())

/** An attribute's text; `*` if it is bound. */
export function attributeOf(element: ElementNode, name: string): string | undefined {
  for (const prop of element.props) {
    if (prop.type === NodeTypes.ATTRIBUTE && prop.name === name) return prop.value?.content
    if (prop.type === NodeTypes.DIRECTIVE && prop.name === 'bind' && prop.arg?.loc.source === name) return '*'
  }
  return undefined
}

export function scanTemplate(root: RootNode): TemplateScan {
  const pieces: { at: number; offset: number }[] = []
  const result: TemplateScan = {
    script: '',
    offsetOf(start) {
      const piece = pieces.findLast(({ at }) => at <= start)
      return piece ? piece.offset + start - piece.at : 0
    },
    tags: [],
    dynamicTags: false,
    layouts: [],
  }

  function emit(before: string, expression: ExpressionNode | undefined, after: string): void {
    if (expression?.type !== NodeTypes.SIMPLE_EXPRESSION || !expression.content.trim()) return
    result.script += before
    pieces.push({ at: result.script.length, offset: expression.loc.start.offset })
    result.script += `${expression.content}\n${after}`
  }

  function emitDirective({ name, exp, arg }: DirectiveNode): void {
    if (arg?.type === NodeTypes.SIMPLE_EXPRESSION && !arg.isStatic) emit(';(', arg, ')')
    else if (name === 'bind' && !exp && arg?.type === NodeTypes.SIMPLE_EXPRESSION) emit(';(', { ...arg, content: camelize(arg.content) }, ')')
    if (name === 'on' && arg && !/^\s*(async\s+)?function\b/.test(exp?.loc.source ?? '')) emit(';($event=>{', exp, '})')
    else if (name !== 'for' && name !== 'slot') emit(';(', exp, ')')
  }

  function noteTag(element: ElementNode): void {
    const name = componentName(element.tag)
    const is = name === 'Component' ? attributeOf(element, 'is') : undefined
    if (is === '*') result.dynamicTags = true
    else if (is === undefined || /[A-Z]/.test(is)) result.tags.push({ name: is ?? name, offset: element.loc.start.offset })
    const layout = name === 'NuxtLayout' && attributeOf(element, 'name')
    if (layout) result.layouts.push(layout)
  }

  function visit(node: TemplateChildNode): void {
    if (node.type === NodeTypes.INTERPOLATION) emit(';(', node.content, ')')
    if (node.type !== NodeTypes.ELEMENT) return
    if (node.tagType === ElementTypes.COMPONENT) noteTag(node)
    const directives = node.props.filter((prop) => prop.type === NodeTypes.DIRECTIVE)
    const loop = directives.find(({ name }) => name === 'for')?.forParseResult
    const slot = directives.find(({ name }) => name === 'slot')?.exp
    if (loop) {
      emit(';(', loop.source, ')')
      result.script += ';{'
      for (const alias of [loop.value, loop.key, loop.index]) emit('let ', alias, '=0;')
    }
    directives.forEach(emitDirective)
    if (slot) result.script += ';{'
    emit('let [', slot, ']=0;')
    node.children.forEach(visit)
    result.script += `${slot ? '}' : ''}${loop ? '}' : ''}`
  }

  root.children.forEach(visit)
  return result
}
