import { posix } from 'node:path'
import { isLocked, isMigration, isSecretFile, isTestCode } from '../core/paths.ts'
import type { Plan, PlanDraft, Target } from '../core/plan.ts'
import { isManifestOf } from '../core/project.ts'
import type { Ticket } from '../core/ticket.ts'
import { withChanges } from '../core/tree.ts'
import { testSetupOf } from '../graph/test-setup.ts'
import type { Graph } from '../graph/types.ts'
import { indexProject } from '../toolchains/index-project.ts'
import type { Base } from './base.ts'
import { stubsFor } from './proof/stubs.ts'

export interface PlanSetting extends Pick<Base, 'snapshot' | 'project'> {
  runId: string
  ticket: Ticket
  graph: Graph
  allowedPackages: string[]
  canPlayScenarios: boolean
}

const frameworks = ['nuxt', 'vue', 'vite', 'typescript', 'vitest', 'pinia', 'zod', 'valibot', 'drizzle-orm', 'prisma', 'pydantic', 'pandas', 'pyspark']

/** Old migrations are history, and new ones are a generator's work where there is one. */
export function isGenerated({ snapshot, project }: Pick<Base, 'snapshot' | 'project'>, path: string): boolean {
  return isMigration(path) && (snapshot.mode(path) !== undefined || Object.keys(project.generators).length > 0)
}

/** Mends what needs no judgement: spellings of paths, create for patch, and files that belong to another author. */
function tidyDraft(draft: PlanDraft, setting: PlanSetting): PlanDraft {
  const { snapshot, project, ticket } = setting
  const normalised = <File extends { path: string }>(files: File[]) => files.map((file) => ({ ...file, path: posix.normalize(file.path) }))
  const contract = normalised(draft.contract)
  const isForImplementers = ({ path }: Target) => !isTestCode(path) && !isGenerated(setting, path) && !contract.some((file) => file.path === path)
  const actionOn = ({ path, action }: Target) => (snapshot.mode(path) ? (action === 'delete' ? action : 'patch') : 'create')
  return {
    ...draft,
    contract,
    criteria: draft.criteria.map((criterion) => ({ ...criterion, text: ticket.criteria[Number(criterion.id.slice(1)) - 1] ?? criterion.text })),
    targets: normalised(draft.targets).filter(isForImplementers).map((target) => ({ ...target, action: actionOn(target) })),
    outdatedTests: normalised(draft.outdatedTests).filter(({ path }) => isTestCode(path) && snapshot.mode(path)),
    routes: draft.routes.filter((route) => /^\/(?![/\\])/.test(route)),
    dependencies: draft.dependencies.filter(({ name }) => !(name in project.dependencies)),
  }
}

function* criteriaProblems({ criteria }: PlanDraft, { ticket, canPlayScenarios }: PlanSetting): Generator<string> {
  const ids = criteria.map(({ id }) => id)
  for (const index of ticket.criteria.keys()) if (!ids.includes(`C${index + 1}`)) yield `The ticket's criterion C${index + 1} is missing.`
  for (const [index, { id, text, proof }] of criteria.entries()) {
    if (ids.indexOf(id) !== index) yield `Two criteria are called ${id}.`
    if (!text.trim()) yield `${id} is not one of the ticket's numbered criteria, so it needs a text.`
    if (proof === 'scenario' && !canPlayScenarios) yield `${id} needs another kind of proof: scenarios cannot be played here.`
  }
  if (criteria.every(({ kept }) => kept)) yield 'Every criterion holds already, so nothing would prove the change.'
}

function* fileProblems({ contract, targets }: PlanDraft, { project, graph }: PlanSetting): Generator<string> {
  const { isHook } = testSetupOf(graph)
  const paths = [...contract, ...targets].map(({ path }) => path)
  if (paths.length === 0) yield 'The plan changes no file that an implementer may write.'
  for (const [index, path] of paths.entries()) {
    if (paths.indexOf(path) !== index) yield `${path} is listed twice.`
    if (/^(\/|\.\.?$|\.\.\/)|\/$|\\|(^|\/)(\.git|node_modules)(\/|$)/i.test(path)) yield `${path} is not a file's path inside the repository.`
    else if (isLocked(path) || isManifestOf(project, path) || isHook(path) || isSecretFile(path)) yield `${path} is locked and cannot be changed. If the ticket needs that, ask a question.`
  }
}

function* toolProblems({ generators, dependencies }: PlanDraft, { project, ticket, allowedPackages }: PlanSetting): Generator<string> {
  for (const name of generators) if (!Object.hasOwn(project.generators, name)) yield `There is no generator "${name}".`
  const words = new Set([ticket.title, ticket.body, ...ticket.criteria].join(' ').toLowerCase().match(/@?\w([\w./-]*\w)?/g))
  for (const { name } of dependencies) {
    if (!words.has(name.toLowerCase()) && !allowedPackages.includes(name)) yield `The ticket does not name the package ${name}. Do without it, or ask a question.`
  }
}

/** New auto-imports whose names are taken, with the file that has each. */
function collisionsOf(draft: PlanDraft, { snapshot, project, graph }: PlanSetting): { name: string; path?: string }[] {
  const planned = new Set([...draft.contract, ...draft.targets].map(({ path }) => path))
  const after = indexProject(withChanges(snapshot, stubsFor(snapshot, [...draft.contract, ...draft.targets])), project)
  const added = after.autoImports.filter(({ name, path }) => path && planned.has(path) && !graph.autoImports.some((old) => old.name === name && old.path === path))
  return graph.autoImports.filter((old) => added.some(({ name, side }) => name === old.name && (side === old.side || [side, old.side].includes('shared'))))
}

export function reviewPlan(written: PlanDraft, setting: PlanSetting): { plan: Plan } | { problems: string[] } {
  const { ticket, project, snapshot, runId } = setting
  const draft = tidyDraft(written, setting)
  const problems = [...criteriaProblems(draft, setting), ...fileProblems(draft, setting), ...toolProblems(draft, setting)]
  if (problems.length > 0) return { problems }
  const collisions = collisionsOf(draft, setting)
  // A name may move from one target to another.
  const taken = collisions.filter(({ path }) => !draft.targets.some((target) => target.path === path))
  if (taken.length > 0) return { problems: taken.map(({ name, path }) => `${name} is already auto-imported from ${path ?? 'the framework'}. Choose another name.`) }
  const quotable = [ticket.title, ticket.body, ...ticket.criteria]
  return {
    plan: {
      version: 1,
      runId,
      base: snapshot.commit,
      versions: Object.fromEntries(Object.entries(project.dependencies).filter(([name]) => frameworks.includes(name))),
      ...draft,
      criteria: draft.criteria.map((criterion) => ({ ...criterion, derived: !quotable.some((text) => text.includes(criterion.text)) })),
      collisions: collisions.map(({ name }) => name),
    },
  }
}
