import { type ElementNode, NodeTypes, type RootNode } from '@vue/compiler-core'

interface TemplateNode {
  name: string
  start: number
  end: number
  tag: string
  /** `#id`, `#slot` and `.class`, as a selector spells them. */
  marks: string[]
  parent?: TemplateNode
}

/** `NuxtLink` and `nuxt-link` are one tag. */
const plainTag = (tag: string): string => tag.replaceAll('-', '').toLowerCase()

function marksOf({ props }: ElementNode): string[] {
  const marks = props.flatMap((prop) => {
    if (prop.type === NodeTypes.DIRECTIVE) return prop.name === 'slot' && prop.arg ? [`#${prop.arg.loc.source}`] : []
    const words = prop.value?.content.match(/\S+/g) ?? []
    return prop.name === 'id' || prop.name === 'class' ? words.map((word) => (prop.name === 'id' ? '#' : '.') + word) : []
  })
  return marks.filter((mark) => /^[#.][^#.[\]>]+$/.test(mark))
}

export function templateNodes({ children }: RootNode | ElementNode, parent?: TemplateNode): TemplateNode[] {
  return children.flatMap((element) => {
    if (element.type !== NodeTypes.ELEMENT) return []
    const { tag, loc } = element
    const marks = marksOf(element)
    const name = `template:${tag.split('.')[0]}${marks.find((mark) => mark.startsWith('#')) ?? marks[0] ?? ''}`
    const node = { name, start: loc.start.offset, end: loc.end.offset, tag: plainTag(tag.split('.')[0]!), marks, parent }
    return [node, ...templateNodes(element, node)]
  })
}

function fits(node: TemplateNode, step: string): boolean {
  return step.split(/(?=[#.])/).every((part) => (/^[#.]/.test(part) ? node.marks.includes(part) : plainTag(part) === node.tag))
}

/** A selector of tags, classes and ids, with ancestors before it if need be: `table.members tbody`. */
export function selectElements(nodes: TemplateNode[], selector: string): TemplateNode[] {
  const [own = '', ...ancestors] = selector.split(/[\s>]+/).reverse()
  return nodes.filter((node) => {
    if (!fits(node, own)) return false
    let found = 0
    for (let outer = node.parent; outer && found < ancestors.length; outer = outer.parent) if (fits(outer, ancestors[found]!)) found++
    return found === ancestors.length
  })
}
