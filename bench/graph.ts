/** Times the index of a repository: cold, as a whole process beside other tools, and again after an edit. See docs/context.md. */
import { execFileSync } from 'node:child_process'
import { enableCompileCache } from 'node:module'
import { parseArgs } from 'node:util'
import { readText, toChanges, withChanges } from '../src/core/tree.ts'

const { values, positionals: [repo] } = parseArgs({
  allowPositionals: true,
  options: { against: { type: 'string', multiple: true, default: [] }, runs: { type: 'string', default: '3' }, cold: { type: 'boolean' } },
})
if (!repo) {
  console.error('Usage: node bench/graph.ts REPOSITORY [--runs N] [--against "repomix --compress -o /dev/null"]...')
  process.exit(2)
}

const edits = 30
// As the launcher does, for every timed process. It holds the tools' own compiled code, and nothing of the repository.
process.env.NODE_COMPILE_CACHE ??= enableCompileCache().directory
const { snapshot, index, graph } = await (await import('./graph-index.ts')).openIndex(repo)

function medianMs(runs: number, work: (run: number) => unknown): number {
  const times = Array.from({ length: runs }, (_, run) => {
    const start = performance.now()
    work(run)
    return performance.now() - start
  })
  return Number(times.sort((a, b) => a - b)[Math.floor(runs / 2)]!.toFixed(1))
}

/** Adds an export to a script, indexes the new tree, and walks two hops from that script in both directions. */
function editAndQuery(path: string, run: number): string[] {
  const edited = index(withChanges(snapshot, toChanges({ [path]: `${readText(snapshot, path)}\nexport const added${run} = 1\n` })))
  const neighbours = (of: string) => [...edited.edgesFrom(of).map(({ to }) => to.path), ...edited.edgesTo(of).map(({ from }) => from.path)]
  return [...new Set(neighbours(path))].flatMap(neighbours)
}

if (!values.cold) {
  const parsed = snapshot.paths.filter((path) => graph.factsOf(path))
  const scripts = parsed.filter((path) => /\.[jt]s$/.test(path))
  const lines = parsed.reduce((sum, path) => sum + readText(snapshot, path)!.split('\n').length, 0)
  const cold = (command: string, ...args: string[]) => medianMs(Number(values.runs), () => execFileSync(command, args, { cwd: repo, stdio: 'ignore' }))
  const cpuBefore = process.threadCpuUsage()
  const again = medianMs(edits, (run) => editAndQuery(scripts[Math.floor((run * scripts.length) / edits)]!, run))
  const { user, system } = process.threadCpuUsage(cpuBefore)
  console.log(`${parsed.length} source files, ${lines} lines. Medians, in ms:`)
  console.table({
    'cold index': cold(process.execPath, import.meta.filename, '.', '--cold'),
    ...Object.fromEntries(values.against.map((command) => [command, cold('sh', '-c', command)])),
    're-index and two hops': again,
    'the same, mean CPU time': Number(((user + system) / 1000 / edits).toFixed(1)),
  })
}
