/** Times Mergeproof beside a repository's own CI, and prints a Markdown table. See docs/speed.md. */
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { formatCount } from '../src/core/format.ts'
import { cacheDir } from '../src/core/home.ts'
import { backgroundAtRest, stopBackground } from '../src/pipeline/background/client.ts'
import { copyExample } from '../src/pipeline/demo.ts'
import { indexProject } from '../src/toolchains/index-project.ts'
import { runCi, stepsOf } from './ci.ts'
import { type Edit, editKinds, editsOf } from './edits.ts'
import { measure } from './processes.ts'
import { median, timeEdit, timeHelp, timeSandbox, timeTransition } from './small.ts'
import { cloneSubject, forgetBase, mergeproof } from './subject.ts'
import { type Sample, timeProofs, timeVerify, timeWarm } from './verdicts.ts'

const parts = ['ci', 'full', 'quick', 'small', 'run']
const { values, positionals: [repo] } = parseArgs({
  allowPositionals: true,
  options: {
    config: { type: 'string' },
    ci: { type: 'string', multiple: true },
    only: { type: 'string', default: parts.join() },
    edits: { type: 'string', default: editKinds.join() },
    components: { type: 'string', default: '.' },
    samples: { type: 'string', default: '3' },
  },
})
const wanted = values.only.split(',')
const among = new RegExp(values.components)
const samples = Number(values.samples)
if (wanted.some((part) => !parts.includes(part)) || !(samples >= 1)) throw new Error(`--only takes some of ${parts.join()}, and --samples a number from 1.`)
const kinds = editKinds.filter((kind) => values.edits.split(',').includes(kind))
if (kinds.length !== values.edits.split(',').length) throw new Error(`--edits takes some of "${editKinds.join()}".`)
delete process.env.MERGEPROOF_COLD
delete process.env.CI

const seconds = (ms: number) => `${(ms / 1000).toFixed(ms < 10_000 ? 2 : 1)} s`
const row = (...cells: string[]) => console.log(`| ${cells.join(' | ')} |`)
const verdictOf = (target: string, met: boolean) => `${target}: ${met ? 'met' : '**missed**'}`
const smallRow = (work: string, ms: number, most: number, note = '') => row(work, `${ms.toFixed(ms < 10 ? 2 : 0)} ms`, '', '', '', verdictOf(`${most.toFixed(0)} ms`, ms <= most), note)

let ci: Sample | undefined

function costRow(work: string, taken: Sample[], target?: { times: number } | { ms: number }): void {
  if (!taken.length) return row(work, '', '', '', '', '', 'the repository has no such file')
  const walls = taken.map(({ wallMs }) => wallMs)
  const [wallMs, cpuMs] = [median(walls), median(taken.map((sample) => sample.cpuMs))]
  const range = taken.length > 1 ? ` (${seconds(Math.min(...walls))} to ${seconds(Math.max(...walls))})` : ''
  const ratio = ci && target && 'times' in target ? `${(ci.wallMs / wallMs).toFixed(1)}x (CPU ${(ci.cpuMs / cpuMs).toFixed(1)}x)` : ''
  const goal = !target ? '' : 'ms' in target ? verdictOf(seconds(target.ms), wallMs <= target.ms) : ci ? verdictOf(`${target.times}x`, ci.wallMs / wallMs >= target.times) : ''
  const peak = `${formatCount(Math.round(Math.max(...taken.map(({ peakMb }) => peakMb))))} MB`
  row(work, seconds(wallMs) + range, seconds(cpuMs), peak, ratio, goal, [...new Set(taken.flatMap(({ result }) => result))].join(', '))
}

const timeDemo = () => measure(async () => [(JSON.parse(await mergeproof('demo', '--json')) as { status?: string }).status ?? 'failed'])

mkdirSync(cacheDir('bench'), { recursive: true })
const folder = mkdtempSync(cacheDir('bench', 'run-'))
const subject = await cloneSubject(repo ?? (await copyExample()), join(folder, 'repo'), values.config)
try {
  const graph = indexProject(subject.snapshot, subject.project, subject.environment.installedDir)
  const lines = graph.tree.paths.filter(graph.factsOf).reduce((sum, path) => sum + String(graph.tree.read(path)).split('\n').length, 0)
  const [typical = {}] = editsOf(graph, 'component', 1, among)
  const marked = (edit: Edit) => Object.fromEntries(Object.entries(edit).map(([path, text]) => [path, text.replace('bench ', 'bench-full ')]))
  console.log(`${repo ?? 'The example'}: ${formatCount(lines)} lines, ${availableParallelism()} cores, Node ${process.versions.node}.\n`)
  row('Work', 'Wall time', 'CPU time', 'Peak memory', 'Faster than CI', 'Target', 'Notes')
  console.log(`${'|---'.repeat(7)}|`)

  if (wanted.includes('ci')) costRow("the app's cold CI", [(ci = await runCi(subject, values.ci ?? stepsOf(subject)))])
  if (wanted.includes('full')) {
    await forgetBase(subject)
    costRow('first `verify`', [await timeVerify(subject, typical)], { times: 1 })
    await backgroundAtRest(subject.dir)
    costRow('`verify --cold`, base cached', [await timeVerify(subject, typical, '--cold')], { times: 1 })
    costRow('`verify`, warm', await timeProofs(subject, editsOf(graph, 'component', samples, among).map(marked)), { times: 2 })
  }
  if (wanted.includes('quick')) {
    await stopBackground(subject.dir)
    const start = async () => (await timeVerify(subject, {}, '--quick').finally(() => backgroundAtRest(subject.dir))).result
    costRow('starting every worker', [await measure(start)])
    for (const kind of kinds) costRow(`\`verify --quick\`, warm: ${kind}`, await timeWarm(subject, editsOf(graph, kind, samples, among)), { times: kind === 'component' ? 20 : 10 })
  }
  await stopBackground(subject.dir)
  if (wanted.includes('small')) {
    if (Object.keys(typical).length) {
      const edit = await timeEdit(subject, graph, typical)
      smallRow('apply and parse an edit', edit.apply, 1)
      smallRow('all of pre-flight', edit.preflight, 4)
    }
    smallRow('a durable state transition', await timeTransition(folder), 2)
    smallRow('sandbox start', await timeSandbox(subject), 50)
    const { help, node } = await timeHelp()
    smallRow('`--help`', help, 2 * node, `bare Node: ${node.toFixed(0)} ms`)
  }
  // Only the example has recorded replies.
  if (wanted.includes('run') && !repo) {
    await timeDemo()
    costRow('a run with instant replies, base cached', [await timeDemo()], { ms: 10_000 })
  }
} finally {
  await stopBackground(subject.dir)
  rmSync(folder, { recursive: true, force: true })
}
