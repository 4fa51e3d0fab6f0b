import { readConfig } from '../../src/core/config.ts'
import { emptyTree, toChanges, withChanges } from '../../src/core/tree.ts'
import { detectProject } from '../../src/toolchains/detect.ts'
import { indexProject } from '../../src/toolchains/index-project.ts'

export const sfc = (script, template = '<p />') => `<script setup lang="ts">\n${script}\n</script>\n\n<template>\n  ${template}\n</template>\n`

/** A Nuxt 4 app with one of everything. */
export const shop = {
  'package.json': JSON.stringify({ dependencies: { 'nuxt': '^4.0.0', 'pinia': '^3.0.0', '@pinia/nuxt': '^0.11.0' } }),
  'nuxt.config.ts': "export default defineNuxtConfig({ modules: ['@pinia/nuxt'] })\n",
  'i18n/locales/en.json': '{ "basket": { "none": "Nothing here yet" } }',
  'app/app.vue': '<template><NuxtPage /></template>\n',
  'app/pages/about.vue': sfc('', '<h1>About</h1>'),
  'app/pages/orders/[id].vue': sfc('const cart = useCartStore()\nconst { data } = await useFetch(`/api/orders/${useRoute().params.id}`)', '<cart-line-item :cents="cart.total" />'),
  'app/components/cart/LineItem.vue': sfc('defineProps<{ cents: number }>()\ndefineEmits<{ remove: [] }>()\nconst secretState = ref(0)', '<p>{{ formatPrice(cents) }}<slot name="note" /></p>'),
  'app/components/Placeholder.vue': sfc('', "<p>{{ $t('basket.none') }}</p>"),
  'app/stores/cart.ts': "export const useCartStore = defineStore('cart', () => {\n  const total = ref(0)\n  return { total }\n})\n",
  'app/utils/price.ts': `/** Cents as dollars. */
export function formatPrice(cents: number): string {
  const formatterInTheBody = new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD' })
  return formatterInTheBody.format(cents / 100)
}
`,
  'server/api/orders/[id].get.ts': "export default defineEventHandler((event) => findOrder(getRouterParam(event, 'id')))\n",
  'server/api/orders/[id].delete.ts': 'export default defineEventHandler(() => null)\n',
  'server/utils/orders.ts': 'export const findOrder = (id?: string) => ({ id })\n',
  'test/price.test.ts': "import { formatPrice } from '../app/utils/price'\nit('formats', () => expect(formatPrice(1)).toBe('hiddenExpectation'))\n",
  'test/orders.test.ts': "import { findOrder } from '../server/utils/orders'\nit('finds', () => expect(findOrder()).toBeTruthy())\n",
}

export function graphOf(files) {
  const tree = withChanges(emptyTree, toChanges(files))
  return indexProject(tree, detectProject(tree, readConfig(tree), ''))
}
