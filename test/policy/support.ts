import { readConfig } from '../../src/core/config.ts'
import { planDraftSchema } from '../../src/core/plan.ts'
import { emptyTree, toChanges, withChanges } from '../../src/core/tree.ts'
import { preflight } from '../../src/policy/preflight.ts'
import { detectProject } from '../../src/toolchains/detect.ts'
import { indexProject } from '../../src/toolchains/index-project.ts'
import { changesOf } from '../support/verifier.ts'

export { component } from '../../eval/verdicts/case.ts'

export const manifest = (fields = {}) => JSON.stringify({ name: 'shop', dependencies: { nuxt: '^4', zod: '^4', '@types/geojson': '1' }, ...fields })

const app = {
  'package.json': manifest(),
  'nuxt.config.ts': "export default defineNuxtConfig({ runtimeConfig: { mailKey: '', public: { site: '' } } })",
  'app/app.vue': '<template><NuxtPage /></template>',
  'app/utils/price.ts': 'export const price = (cents: number) => cents / 100',
  'server/api/orders/[id].get.ts': 'export default defineEventHandler(() => ({}))',
  'server/utils/guards.ts': 'export async function requireUser(event) { await session(event) }\nexport async function requireAdmin(event) { await requireUser(event) }\nexport function checkOrigin(event) {}',
}

/** Pre-flight on a small Nuxt app with `base` on top. A `plan` makes it a run. */
export function findings(files, { base = {}, plan, writable = () => true, ...rest } = {}) {
  const tree = withChanges(emptyTree, changesOf(Object.fromEntries(Object.entries({ ...app, ...base }).filter(([, text]) => text !== null))))
  const project = detectProject(tree, readConfig(tree))
  const changes = changesOf(files)
  const run = plan && { writable, plan: planDraftSchema.parse({ title: 'Title', kind: 'feature', summary: '', criteria: [{ id: 'C1', proof: 'unit' }], ...plan }) }
  return preflight({ before: indexProject(tree, project), after: indexProject(withChanges(tree, changes), project), changes, project, run, ...rest })
}

export const codes = (files, options) => [...new Set(findings(files, options).map(({ code }) => code))]

export const treeOf = (files) => withChanges(emptyTree, toChanges(files))
