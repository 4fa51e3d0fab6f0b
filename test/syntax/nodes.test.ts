import { expect, test } from 'vitest'
import { enclosingNode, findNode, indexNodes } from '../../src/syntax/nodes.ts'

const script = `// 😀
export function parse(a: string): A
export function parse(a: unknown) { return a }
export const useCart = defineStore('cart', () => {
  const { data: items } = useFetch('/a')
  function add() { save() }
  function save() {}
  return { items, add }
})
class Order { #id = 1; total() {} }
parse('')
class Quote { total() {} }
interface Row { cell: string }
const User = z.object({})
type User = Infer
export default defineEventHandler(() => { const body = 1 })
`
const component = `<script setup lang="ts">
function toggle() {
  open.value = !open.value
}
onMounted(() => toggle())
</script>
<template>
  <table id="members">
    <tbody class="md:p-2 rows"><tr>a</tr></tbody>
    <tfoot><tr>b</tr></tfoot>
  </table>
  <UCard><template #header><NuxtLink /></template></UCard>
</template>
`
const slice = (text, range) => range && text.slice(range.start, range.end)

test.each([
  ['script:parse', 'export function parse(a: string): A\nexport function parse(a: unknown) { return a }'],
  ['script:useCart.add', 'function add() { save() }'],
  ['add', 'function add() { save() }'],
  ['script:save', 'function save() {}'],
  ['script:items', "const { data: items } = useFetch('/a')"],
  ['script:Order.#id', '#id = 1;'],
  ['script:Quote.total', 'total() {}'],
  ['script:Row.cell', 'cell: string'],
  ['script:User[2]', 'type User = Infer'],
  ['script:default.body', 'const body = 1'],
  ['script:total', undefined],
  ['script:User', undefined],
  ['script:absent', undefined],
])('%s in a script is %j', (name, text) => expect(slice(script, findNode('a.ts', script, name))).toBe(text))

test.each([
  ['script_setup:toggle', 'function toggle() {\n  open.value = !open.value\n}'],
  ['script:onMounted', 'onMounted(() => toggle())'],
  ['template:tbody.rows', '<tbody class="md:p-2 rows"><tr>a</tr></tbody>'],
  ['template:#members tfoot > tr', '<tr>b</tr>'],
  ['template:tr[1]', '<tr>a</tr>'],
  ['template:template#header nuxt-link', '<NuxtLink />'],
  ['template:tr', undefined],
])('%s in a component is %j', (name, text) => expect(slice(component, findNode('a.vue', component, name))).toBe(text))

test.each([['a.ts', script], ['a.vue', component]])('each name given out for %s leads back to its node', (path, text) => {
  const { all, nameOf } = indexNodes(path, text)
  expect(all.map((node) => findNode(path, text, nameOf(node)))).toEqual(all.map(({ start, end }) => ({ start, end })))
})

test('the enclosing node is the largest that fits, or else a window of lines', () => {
  expect(enclosingNode('a.vue', component, 10, 30).name).toBe('template:table#members')
  expect(enclosingNode('a.vue', component, 10, 2).name).toBe('template:tfoot')
  expect(enclosingNode('a.vue', component, 3, 3).name).toBe('script_setup:toggle')
  expect(enclosingNode('a.css', 'a\nb\nc\nd\ne\n', 3, 3)).toEqual({ start: 2, end: 7 })
  expect(enclosingNode('a.css', 'a\nb\n', 99, 30)).toEqual({ start: 0, end: 3 })
})
