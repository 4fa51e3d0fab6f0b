// Runs pre-flight on a repository's latest commits, each against its parent, and prints what it would refuse.
// Usage: node eval/verdicts/sweep.ts REPO [--commits N] [--skip N] [--installed DIR]
import { parseArgs } from 'node:util'
import type { Change, FileTree } from '../../src/core/tree.ts'
import { openBase } from '../../src/pipeline/base.ts'
import { preflight } from '../../src/policy/preflight.ts'
import { indexProject } from '../../src/toolchains/index-project.ts'
import { git, gitList } from '../../src/workspace/git.ts'

const options = { commits: { type: 'string', default: '100' }, skip: { type: 'string', default: '0' }, installed: { type: 'string' } } as const
const { values, positionals } = parseArgs({ options, allowPositionals: true })
const cwd = positionals[0] ?? '.'

async function changesOf(commit: string, tree: FileTree): Promise<Change[]> {
  const fields = await gitList({ cwd }, ['diff-tree', '-r', '-z', '-M', '--name-status', '--ignore-submodules', `${commit}^`, commit])
  const stateOf = (path: string): Change => ({ path, content: tree.read(path) ?? null, mode: tree.mode(path) ?? 'file' })
  const changes: Change[] = []
  while (fields.length > 0) {
    const [status, path] = fields.splice(0, 2) as [string, string]
    changes.push(stateOf(path), ...(status.startsWith('R') ? [{ ...stateOf(fields.shift()!), renamedFrom: path }] : []))
  }
  return changes
}

async function open(ref: string) {
  const { snapshot, project } = await openBase(cwd, ref)
  return { commit: snapshot.commit, graph: indexProject(snapshot, project, values.installed) }
}

const log = await git({ cwd }, ['log', '--first-parent', '--min-parents=1', '--perl-regexp', '--author=^(?!.*\\[bot\\])', `-${values.commits}`, `--skip=${values.skip}`, '--format=%H'])
const commits = log.split('\n').filter(Boolean)
let refused = 0
let base: Awaited<ReturnType<typeof open>> | undefined
for (const commit of commits) {
  const after = (base?.commit === commit ? base : await open(commit)).graph
  base = await open(`${commit}^`)
  const findings = preflight({ before: base.graph, after, project: base.graph.project, changes: await changesOf(commit, after.tree) })
  for (const { code, path, line, message } of findings) console.log([commit.slice(0, 8), code, `${path}:${line ?? ''}`, message].join('\t'))
  if (findings.length > 0) refused++
}
console.log(`${refused} of ${commits.length} commits refused`)
