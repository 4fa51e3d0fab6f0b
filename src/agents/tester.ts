import { isCheckerConfig, isTestCode, isTestFile } from '../core/paths.ts'
import type { Plan } from '../core/plan.ts'
import { isOfToolchain, type ProjectModel } from '../core/project.ts'
import { type FileTree, readText } from '../core/tree.ts'
import { pytestFixtures } from '../graph/python/fixtures.ts'
import type { Graph } from '../graph/types.ts'
import { describePlan } from './describe.ts'
import { sampleTestLines, testerReadTokens } from './limits.ts'
import { bullets, promptFor, promptText, quoteFile, section } from './prompts.ts'
import { proofsFile } from './proofs-file.ts'
import { showReads } from './reads.ts'
import { showContract, showFiles } from './sources.ts'
import type { Assignment, Desk } from './types.ts'

export interface TestBench {
  base: FileTree
  /** The runner, and where it looks for tests. */
  setup: string
  /** Existing tests that may be changed. */
  amendable: string[]
  /** The files that this author has written so far. */
  written: string[]
}

/** The existing test that is most like the ones to be written: of a target, else of a neighbour, else of the same kind. */
function sampleTest(graph: Graph, plan: Plan, { base, amendable }: TestBench): string {
  const targets = plan.targets.map(({ path }) => path)
  const folders = new Set(targets.map((path) => path.slice(0, path.lastIndexOf('/'))))
  const mounts = plan.criteria.some(({ proof }) => proof === 'component')
  const scored = base.paths.filter((path) => isTestFile(path) && isOfToolchain(graph.project, path) && !/(^|\/)(e2e|cypress|playwright)\//.test(path)).map((path) => {
    const subjects = graph.edgesFrom(path).map(({ to }) => to.path)
    const likeness = [
      subjects.some((subject) => subject.endsWith('.vue')) === mounts,
      subjects.some((subject) => targets.includes(subject)),
      subjects.some((subject) => folders.has(subject.slice(0, subject.lastIndexOf('/')))),
    ]
    return { path, score: likeness.reduce((score, alike) => score * 2 + Number(alike), 0) }
  })
  const best = scored.toSorted((a, b) => b.score - a.score)[0]?.path
  if (!best || amendable.includes(best)) return ''
  return section('The start of an existing test', quoteFile(best, readText(base, best)!.split('\n').slice(0, sampleTestLines).join('\n')))
}

function scenarioGuide({ config }: ProjectModel): string {
  const users = Object.entries(config.users).map(([name, { about }]) => (about ? `${name}: ${about}` : name))
  const upstreams = config.upstreams.map(({ method, url }) => `${method} ${url}`)
  return section('Scenarios', promptText('scenarios'), users.length > 0 && `Users:\n${bullets(users)}`, upstreams.length > 0 && `Stubbed already:\n${bullets(upstreams)}`)
}

/** A scenario meets the app's own routes and data. Where users are described, that gives the data. */
function scenarioReads(graph: Graph, { reads, targets }: Plan): string[] {
  const isDescribed = Object.values(graph.project.config.users).some(({ about }) => about)
  const isRoute = (query: string) => graph.apiRoutes.some(({ path }) => path === query)
  return reads.filter((query) => (!isDescribed || isRoute(query)) && !targets.some(({ path }) => path === query))
}

/** `graph` holds the base, the contract and this author's own files, and never the candidate's code. */
export function testerAssignment({ plan, project, graph }: Desk, bench: TestBench): Assignment {
  const needs = (...kinds: string[]) => plan.criteria.some(({ proof }) => kinds.includes(proof))
  const editable = [...new Set([...bench.amendable, ...bench.written])].filter((path) => graph.tree.mode(path))
  const isNewTest = (path: string) => isTestFile(path) && !bench.base.mode(path) && !isCheckerConfig(path)
  return {
    role: 'tester',
    graph,
    system: promptFor(project, 'tester', editable.length > 0 ? 'edits' : 'new-files', 'look'),
    parts: [
      needs('unit', 'component') ? section('Test set-up', bench.setup) : '',
      needs('scenario') ? scenarioGuide(project) : '',
      needs('structural') ? section('Structural checks', promptFor(project, 'structure')) : '',
      needs('unit', 'component') ? sampleTest(graph, plan, bench) : '',
      project.toolchain === 'python' ? section('Fixtures', pytestFixtures(graph)) : '',
      describePlan(plan, { proofs: true }),
      showContract(graph, plan, { server: needs('unit', 'structural') }),
      needs('scenario') ? showReads(graph, scenarioReads(graph, plan), testerReadTokens) : '',
      section('The targets as they are today', showFiles(graph, plan.targets)),
      section(
        'Tests that you may edit',
        bullets(plan.outdatedTests.map(({ path, reason }) => `Amend ${path}, as little as you can: ${reason}`)),
        ...editable.map((path) => quoteFile(path, readText(graph.tree, path)!)),
      ),
    ],
    writable: (path) => path === proofsFile || isNewTest(path) || (isTestCode(path) && editable.includes(path)),
  }
}
