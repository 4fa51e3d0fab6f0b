<script setup lang="ts">
import MarkdownIt, { type Token } from 'markdown-it'
import { h, type VNodeChild } from 'vue'

const props = defineProps<{ text: string }>()

// HTML, links and images stay as they were written, so the text can load nothing and lead nowhere.
const parser = new MarkdownIt({ html: false }).disable(['link', 'image', 'autolink', 'reference', 'entity'])

function leafOf({ type, content, children }: Token): VNodeChild {
  if (children) return nodesOf(children)
  if (type === 'code_inline') return h('code', content)
  if (type === 'fence' || type === 'code_block') return h('pre', content)
  return type === 'hr' ? h('hr') : type === 'hardbreak' ? h('br') : type === 'softbreak' ? ' ' : content
}

/** Elements are made from the parser's own tag names, and take no attribute but a list's start. */
function nodesOf(tokens: Token[]): VNodeChild[] {
  const levels: { opening?: Token; nodes: VNodeChild[] }[] = [{ nodes: [] }]
  for (const token of tokens.filter(({ hidden }) => !hidden)) {
    if (token.nesting > 0) levels.push({ opening: token, nodes: [] })
    else {
      const closed = token.nesting < 0 ? levels.pop() : undefined
      const node = closed ? h(token.tag.replace(/^h\d$/, 'h3'), { start: closed.opening!.attrGet('start') }, closed.nodes) : leafOf(token)
      levels.at(-1)!.nodes.push(node)
    }
  }
  return levels[0]!.nodes
}

const Content = () => nodesOf(parser.parse(props.text, {}))
</script>

<template>
  <div class="markdown stack"><Content /></div>
</template>

<style scoped>
.markdown { gap: 10px; }
.markdown :deep(:is(ul, ol)) { padding-left: 22px; list-style: revert; }
.markdown :deep(li + li) { margin-top: 4px; }
.markdown :deep(:is(code, pre)) { padding: 1px 4px; border-radius: 4px; background: var(--sunken); }
.markdown :deep(pre) { padding: 8px 10px; }
.markdown :deep(blockquote) { margin: 0; padding-left: 12px; border-left: 3px solid var(--line); }
.markdown :deep(hr) { width: 100%; border: 0; border-top: 1px solid var(--line); }
.markdown :deep(table) { border-collapse: collapse; font-size: 12.5px; }
.markdown :deep(:is(th, td)) { padding: 4px 6px; border: 1px solid var(--line); text-align: left; }
.markdown :deep(th) { overflow-wrap: normal; }
</style>
