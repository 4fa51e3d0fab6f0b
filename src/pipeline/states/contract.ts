import type { Diagnostic } from '../../core/diagnostic.ts'
import { isLocked, isTestCode } from '../../core/paths.ts'
import type { Plan, Target } from '../../core/plan.ts'
import type { Graph } from '../../graph/types.ts'
import { addDependencies } from '../../workspace/dependencies.ts'
import { faulty } from '../attempts.ts'
import type { Handler } from '../context.ts'
import { commission, deskFor, faultOf } from '../desks.ts'
import { tidied } from '../proof/assemble.ts'
import { exportsOf } from '../proof/stubs.ts'

function missingExports({ tree }: Graph, plan: Plan): Diagnostic[] {
  return plan.contract.flatMap(({ path, exports }) => {
    const found = exportsOf(tree, path)
    const missing = found === 'unknown' ? [] : exports.filter((name) => !found.includes(name))
    return missing.map((name): Diagnostic => ({ gate: 'proof', code: 'missing-export', path, line: null, message: `The plan says that this file exports ${name}.` }))
  })
}

const follow = (errors: Diagnostic[]) => `Follow the new contract. ${errors.slice(0, 3).map(({ line, message }) => `Line ${line}: ${message}`).join(' ')}`

/** Old tests that it breaks, as by a fixture that lacks a new field, are the test author's to amend. */
function testsOutdatedBy(errors: Diagnostic[], plan: Plan): Plan['outdatedTests'] {
  const unplanned = errors.filter(({ path }) => path && isTestCode(path) && !plan.outdatedTests.some((test) => test.path === path))
  return [...Map.groupBy(unplanned, ({ path }) => path!)].map(([path, own]) => ({ path, reason: follow(own) }))
}

/** Code that the new contract breaks becomes a target. */
function targetsFor(errors: Diagnostic[], plan: Plan, graph: Graph): Target[] {
  const unplanned = errors.filter(({ path }) => path && graph.tree.mode(path) && !isLocked(path) && !plan.targets.some((target) => target.path === path))
  return [...Map.groupBy(unplanned, ({ path }) => path!)].map(([path, own]) => ({
    path,
    action: 'patch',
    owner: graph.sideOf(path) === 'app' ? 'frontend' : 'backend',
    purpose: follow(own),
    nodes: [],
    exports: [],
    mustCall: [],
    ssr: [],
  }))
}

export const contract: Handler<'contract'> = async (context, inputs) => {
  const { snapshot, project, sandbox, verifier } = context
  const { plan } = inputs
  if (plan.criteria.some(({ proof }) => proof === 'scenario')) verifier.expectScenarios()
  const dependencies = inputs.dependencies ?? (plan.dependencies.length > 0 ? await addDependencies({ snapshot, project, sandbox, packages: plan.dependencies }) : [])
  if (plan.contract.length === 0) return { event: 'locked', outputs: { dependencies, contract: [] } }

  let draft = inputs.contract
  if (!draft) {
    const work = await commission('contract', context, { ...inputs, dependencies })
    if (work.refused.length > 0) return faulty(snapshot, inputs, faultOf(work), { dependencies })
    draft = work.changes
  }
  const outputs = { dependencies, contract: (await tidied(verifier, [...dependencies, ...draft]))(draft) }
  const { graph } = await deskFor('contract', context, { ...inputs, ...outputs })
  const errors = await verifier.typeErrors([...dependencies, ...outputs.contract])
  const own = [...missingExports(graph, plan), ...errors.filter(({ path }) => plan.contract.some((file) => file.path === path))]
  if (own.length > 0) return faulty(snapshot, inputs, [{ author: 'contract', diagnostics: own }], outputs)
  const targets = [...plan.targets, ...targetsFor(errors, plan, graph)]
  return { event: 'locked', outputs: { ...outputs, plan: { ...plan, targets, outdatedTests: [...plan.outdatedTests, ...testsOutdatedBy(errors, plan)] } } }
}
