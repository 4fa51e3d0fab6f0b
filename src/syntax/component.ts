import { createRequire } from 'node:module'
import { createRoot, type ElementNode, NodeTypes, type RootNode } from '@vue/compiler-core'
import { parse } from '@vue/compiler-dom'
import type { SFCScriptBlock } from '@vue/compiler-sfc'

interface Blocks {
  /** `<script>` comes before `<script setup>`. */
  scripts: Pick<SFCScriptBlock, 'content' | 'lang' | 'loc' | 'setup'>[]
  template?: RootNode
  errors: { message: string; offset: number }[]
}

const usualRoles = new Set(['template', 'script', 'script setup'])
const usualAttributes = new Set(['setup', 'lang', 'generic', 'scoped', 'module'])

const attribute = ({ props }: ElementNode, name: string) => props.filter((prop) => prop.type === NodeTypes.ATTRIBUTE).findLast((prop) => prop.name === name)
const roleOf = (block: ElementNode) => (attribute(block, 'setup') ? `${block.tag} setup` : block.tag)
const isUsual = ({ props, innerLoc }: ElementNode) => innerLoc?.source?.trim() && props.every(({ name }) => usualAttributes.has(name))

/** Undefined for a component that has an error, or to which any of Vue's rules for blocks could apply. */
function usualBlocks(text: string): Blocks | undefined {
  let failed = false
  const root = parse(text, { parseMode: 'sfc', onError: () => (failed = true) })
  const blocks = root.children.filter((node) => node.type === NodeTypes.ELEMENT)
  const code = blocks.filter(({ tag }) => tag !== 'style')
  const byRole = new Map(code.map((block) => [roleOf(block), block]))
  if (failed || code.length === 0 || byRole.size < code.length || !byRole.keys().every((role) => usualRoles.has(role)) || !blocks.every(isUsual)) return undefined
  const scripts = ['script', 'script setup'].flatMap((role) => {
    const block = byRole.get(role)
    return block ? { content: block.innerLoc!.source, lang: attribute(block, 'lang')?.value?.content, loc: block.innerLoc!, setup: role !== 'script' } : []
  })
  const template = byRole.get('template')
  return { scripts, template: template && createRoot(template.children, text), errors: [] }
}

function anyBlocks(path: string, text: string): Blocks {
  const sfc = createRequire(import.meta.url)('@vue/compiler-sfc') as typeof import('@vue/compiler-sfc')
  const { descriptor, errors } = sfc.parse(text, { filename: path, sourceMap: false, templateParseOptions: { prefixIdentifiers: false } })
  return {
    scripts: [descriptor.script, descriptor.scriptSetup].filter((block) => block !== null),
    template: descriptor.template?.ast,
    errors: errors.map((error) => ({ message: error.message, offset: ('loc' in error && error.loc?.start.offset) || 0 })),
  }
}

/** A single-file component's blocks. Loading and calling `compiler-sfc` costs a cold index 7%, so only unusual components get it. */
export const blocksOf = (path: string, text: string): Blocks => usualBlocks(text) ?? anyBlocks(path, text)
