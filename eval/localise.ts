/** How often `context` finds the files of a real commit, given its message and its parent. See docs/context.md. */
import { basename, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { selectContext } from '../src/graph/context.ts'
import { openBase } from '../src/pipeline/base.ts'
import { indexProject } from '../src/toolchains/index-project.ts'
import { changedSources, type PastCommit, smallChanges } from './history.ts'

const usage = 'node eval/localise.ts [--set tuning|held-out] [--commits N] [--misses] REPOSITORY...'
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { set: { type: 'string', default: 'held-out' }, commits: { type: 'string', default: '30' }, misses: { type: 'boolean' } },
})
if (positionals.length === 0 || !['tuning', 'held-out'].includes(values.set) || !(Number(values.commits) > 0)) {
  console.error(`Usage: ${usage}`)
  process.exit(2)
}

/** A commit's id decides its set, so nobody chooses it. */
const setOf = ({ id }: PastCommit) => (Number.parseInt(id.at(-1)!, 16) % 2 === 0 ? 'tuning' : 'held-out')

/** Each changed file's place in the context, counted from 1. */
async function ranksOf(repo: string, commit: PastCommit): Promise<number[]> {
  const { snapshot, project } = await openBase(repo, commit.parent)
  const { files } = selectContext(indexProject(snapshot, project), { title: commit.title, body: commit.body, criteria: [], attachments: [] })
  return changedSources(commit).map((path) => {
    const rank = files.findIndex((file) => file.path === path) + 1 || Infinity
    if (values.misses && rank > 15) console.error(`${commit.id.slice(0, 8)} ${commit.title}: ${path} (${rank})`)
    return rank
  })
}

function row(commits: number[][]) {
  const ranks = commits.flat()
  const within = (limit: number) => `${((100 * ranks.filter((rank) => rank <= limit).length) / ranks.length).toFixed(1)}%`
  const whole = commits.filter((own) => own.every((rank) => rank <= 15)).length
  return { 'commits': commits.length, 'files': ranks.length, 'first 5': within(5), 'first 15': within(15), 'in the map': within(Number.MAX_VALUE), 'commits with all in 15': whole }
}

const results = new Map<string, number[][]>()
for (const repo of positionals) {
  const commits = (await smallChanges(repo)).filter((commit) => setOf(commit) === values.set).slice(0, Number(values.commits))
  const ranks = []
  for (const commit of commits) ranks.push(await ranksOf(repo, commit))
  results.set(basename(resolve(repo)), ranks)
}
console.table({ ...Object.fromEntries([...results].map(([name, ranks]) => [name, row(ranks)])), all: row([...results.values()].flat()) })
