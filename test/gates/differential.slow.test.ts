import { expect, test } from 'vitest'
import { add, compareWarmWithCold, library, libraryMoves, remove, rename, seriesOf, swap } from './differential.ts'

const seed = Number(process.env.MERGEPROOF_SEED ?? 2)
const lengthOf = (usual) => Number(process.env.MERGEPROOF_STEPS ?? usual)
const timeout = 4 * 3_600_000

const table = 'app/components/MemberTable.vue'
const appMoves = [
  swap(table, 'h-16', 'h-14'),
  swap(table, '{{ member.email }}', '{{ member.mail }}'),
  swap(table, '{{ heading }}', '{{ heading }}{{ Math.random() }}'),
  swap(table, '{{ member.name }}', '{{ member.name }}{{ useSuffix() }}'),
  swap('app/components/UserAvatar.vue', '{ name: string }', '{ name: string, size: number }'),
  swap('app/components/UserAvatar.vue', 'const tones', 'if (import.meta.server) throw new Error(props.name)\nconst tones'),
  swap('app/utils/format.ts', '.toUpperCase()', '.toLowerCase()'),
  swap('shared/schemas/member.ts', 'email: string', 'email: string[]'),
  swap('shared/schemas/member.ts', 'id: number', 'id: number\n  note?: string'),
  swap('server/api/orgs/index.get.ts', '  return useDb()', "  if (user) throw new Error('Down')\n  return useDb()"),
  swap('server/api/orgs/index.get.ts', 'orderBy(organisations.name)', 'orderBy(organisations.slug)'),
  swap('server/api/orgs/index.get.ts', '.orderBy(organisations.name)', '.orderBy(organisations.name).then(() => [null as never])'),
  swap('server/api/orgs/[slug]/index.get.ts', 'export default', "performance.mark('loaded')\n\nexport default"),
  swap('app/components/FormError.vue', 'class="', 'class="italic '),
  add('app/composables/useRequestFetch.ts', "export function useRequestFetch(): typeof $fetch {\n  throw new Error('Shadowed')\n}\n"),
  add('app/composables/useSuffix.ts', "export const useSuffix = () => ''\n"),
  add('app/pages/about.vue', '<template>\n  <p>About</p>\n</template>\n'),
  remove('app/composables/useSuffix.ts'),
  remove('app/components/AppBadge.vue'),
  rename('app/utils/format.ts', 'app/utils/text.ts'),
  rename('app/components/UserAvatar.vue', 'app/components/user/Avatar.vue'),
]

test('a long series on a library', { timeout }, async () => {
  const verdicts = await compareWarmWithCold(library, await seriesOf(libraryMoves, { seed, length: lengthOf(80) }))
  expect(verdicts.some(({ ok }) => ok)).toBe(true)
})

test('a long series on the example app', { timeout }, async () => {
  const verdicts = await compareWarmWithCold({ from: 'examples/teamspace' }, await seriesOf(appMoves, { seed, length: lengthOf(40) }))
  expect(verdicts.some(({ gates }) => gates.at(-1).summary.startsWith('Dev server'))).toBe(true)
})

test('a fixed series on a Nuxt 3 app', { timeout }, async () => {
  const facts = 'components/BookFacts.vue'
  const route = swap('server/api/books/index.get.ts', '  return books', "  if (pattern) throw new Error('Down')\n  return books")
  const verdicts = await compareWarmWithCold({ from: 'eval/apps/bookshelf' }, [
    swap(facts, '<dl>', '<dl class="facts">'),
    add('composables/useSuffix.ts', "export const useSuffix = () => ''\n"),
    swap(facts, '{{ label }}', '{{ label }}{{ useSuffix() }}'),
    route,
    route,
    swap('types.ts', 'year: number', 'year: string'),
  ])
  expect(verdicts.map(({ ok }) => ok)).toEqual([true, true, true, false, true, false])
  expect(verdicts.filter(({ gates }) => gates.at(-1).summary.startsWith('Dev server'))).toHaveLength(5)
})
