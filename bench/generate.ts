/** `node bench/generate.ts DIR [LINES]` makes a repository: the example app, plus enough look-alike features to reach that many lines. */
import { cpSync, existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { copyExample } from '../src/pipeline/demo.ts'
import { commitAll } from './subject.ts'

const fieldsPerFeature = 12
const componentsPerFeature = 8
/** One feature in this many has a component test, and all have a unit test. */
const componentTestEvery = 25

const each = (count: number, write: (at: number) => string) => Array.from({ length: count }, (_, at) => write(at)).join('\n')
const fields = (write: (name: string, at: number) => string) => each(fieldsPerFeature, (at) => write(`field${at}`, at))

function component(id: number, part: number): string {
  return `<script setup lang="ts">
import type { Item${id} } from '#shared/schemas/item${id}'

const props = defineProps<{ item: Item${id} }>()
const open = ref(false)

${fields((name) => `const ${name} = computed(() => {\n  const share = percentage(props.item.${name}, total${id}(props.item))\n  return open.value ? \`\${share}%\` : pluralise(props.item.${name}, 'unit')\n})\n`)}</script>

<template>
  <section class="card p-4">
    <button type="button" @click="open = !open">
      {{ item.name }}
    </button>
${fields((name) => `    <p v-if="item.${name} > 0" class="flex gap-2">\n      <span class="font-medium">${name}</span>\n      <span>{{ ${name} }}</span>\n    </p>`)}
${part + 1 < componentsPerFeature ? `    <Item${id}Part${part + 1} :item="item" />` : '    <AppBadge>{{ item.id }}</AppBadge>'}
  </section>
</template>
`
}

function feature(id: number): Record<string, string> {
  const sample = `{\n    id: ${id},\n    name: 'Item ${id}',\n${fields((name, at) => `    ${name}: ${at},`)}\n  }`
  const sum = (fieldsPerFeature * (fieldsPerFeature - 1)) / 2
  const test = (imports: string, body: string) => `import { expect, it } from 'vitest'\n${imports}\n\nit('handles item ${id}', async () => {\n  const item = ${sample}\n${body}\n})\n`
  const mounts = `import { mountSuspended } from '@nuxt/test-utils/runtime'\nimport Part from '~/components/item${id}/Item${id}Part0.vue'`
  return {
    [`shared/schemas/item${id}.ts`]: `export interface Item${id} {\n  id: number\n  name: string\n${fields((name) => `  ${name}: number`)}\n}\n`,
    [`server/api/items${id}.get.ts`]: `import type { Item${id} } from '#shared/schemas/item${id}'\n\nexport default defineEventHandler((): Item${id} => {\n  return ${sample}\n})\n`,
    [`app/utils/total${id}.ts`]: `import type { Item${id} } from '#shared/schemas/item${id}'\n\nexport function total${id}(item: Item${id}): number {\n  let total = 0\n${fields((name) => `  total += item.${name}`)}\n  return total\n}\n`,
    [`app/composables/useItem${id}.ts`]: `export function useItem${id}() {\n  return useFetch('/api/items${id}')\n}\n`,
    [`app/pages/items/item-${id}.vue`]: `<script setup lang="ts">\nconst { data } = await useItem${id}()\n</script>\n\n<template>\n  <div>\n    <Item${id}Part0 v-if="data" :item="data" />\n  </div>\n</template>\n`,
    [`test/unit/total${id}.test.ts`]: test(`import { total${id} } from '~/utils/total${id}'`, `  expect(total${id}(item)).toBe(${sum})`),
    ...(id % componentTestEvery === 0 && { [`test/nuxt/item${id}.test.ts`]: test(mounts, `  expect((await mountSuspended(Part, { props: { item } })).text()).toContain('Item ${id}')`) }),
    ...Object.fromEntries(Array.from({ length: componentsPerFeature }, (_, part) => [`app/components/item${id}/Item${id}Part${part}.vue`, component(id, part)])),
  }
}

const [given, wanted = '250000'] = process.argv.slice(2)
if (!given || existsSync(given) || !(Number(wanted) > 0)) throw new Error('Usage: node bench/generate.ts NEW-FOLDER [LINES]')
const dir = resolve(given)
cpSync(await copyExample(), dir, { recursive: true })
let lines = 0
for (let id = 0; lines < Number(wanted); id++) {
  for (const [path, text] of Object.entries(feature(id))) {
    mkdirSync(dirname(join(dir, path)), { recursive: true })
    writeFileSync(join(dir, path), text)
    lines += text.split('\n').length - 1
  }
}
await commitAll(dir)
console.log(`${dir} holds the example and ${lines} generated lines.`)
