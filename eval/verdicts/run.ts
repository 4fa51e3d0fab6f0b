// Runs the cases that have no result yet, and prints the table. docs/verdicts.md has the options.
import { parseArgs } from 'node:util'
import { keyOf, sha256 } from '../../src/core/hash.ts'
import { createVerifySession } from '../../src/pipeline/verify.ts'
import { selectSandbox } from '../../src/sandbox/select.ts'
import { prepareEnvironment } from '../../src/workspace/environment.ts'
import { withTempDir } from '../../src/workspace/files.ts'
import { openApp, verifyChanges } from './app.ts'
import { changesOf } from './case.ts'
import { cases } from './cases/all.ts'
import { groupsOf, split } from './groups.ts'
import { outcomeOf } from './outcome.ts'
import { runPlain } from './plain.ts'
import { readResults, saveResult } from './results.ts'
import { tableOf } from './table.ts'

const shownOutputChars = 600
const flag = { type: 'boolean', default: false } as const
const text = (fallback: string) => ({ type: 'string', default: fallback }) as const
const { values: flags } = parseArgs({ options: { 'plain': flag, 'quick': flag, 'again': flag, 'all-gates': flag, 'match': text(''), 'minutes': text('Infinity'), 'together': text('1') } })
const [minutes, size] = [Number(flags.minutes), Number(flags.together)]
if (!(minutes >= 0 && size >= 1)) throw new Error('--minutes takes a number, and --together a number from 1 up.')
const level = flags.quick ? 'quick' : 'full'
const session = createVerifySession({ resident: true })
const deadline = Date.now() + minutes * 60_000

await withTempDir(async (dir) => {
  const base = await openApp(dir)
  const environment = await prepareEnvironment({ ...base, sandbox: await selectSandbox() })
  const suite = cases.map((each) => {
    const changes = changesOf(base.snapshot, each.files)
    const key = keyOf([base.snapshot.treeId, each.fault, changes.map(({ path, content }) => [path, content && sha256(content)])])
    return { ...each, changes, key, label: `${each.fault ? `${each.fault.gate} ${each.fault.code}` : 'sound'}: ${each.name}` }
  })
  type Entry = ReturnType<typeof withResults>[number]

  function withResults() {
    const [verify, plain] = [readResults('verify'), readResults('plain')]
    const current = <Row extends { key: string }>(row: Row | undefined, key: string) => (row?.key === key ? row : undefined)
    return suite.map((each) => ({ ...each, verify: current(verify[each.name], each.key), plain: current(plain[each.name], each.key) }))
  }

  function isDue({ fault, verify, plain }: Entry): boolean {
    if (flags.plain) return fault !== undefined && (flags.again || !plain || plain.together > size)
    if (flags.again || verify?.verdict !== 'right') return true
    return !flags.quick && (verify.level === 'quick' || verify.together > size || (flags['all-gates'] && verify.gates !== 'all'))
  }

  /** Both of these return the parts of a group that have to be tried again. */
  async function tryPlain(group: Entry[]): Promise<Entry[][]> {
    const { caughtBy, output } = await runPlain(environment, group.flatMap(({ changes }) => changes))
    if (caughtBy && group.length > 1) return split(group, output)
    for (const { name, key, label } of group) {
      saveResult('plain', name, { key, together: group.length, caughtBy })
      console.log(`${caughtBy ?? 'missed'}\t${label}${output && `\n${output.trim().slice(-shownOutputChars).replace(/^/gm, '\t')}`}`)
    }
    return []
  }

  async function tryVerify(group: Entry[]): Promise<Entry[][]> {
    const { fault } = group[0]!
    const only = fault && !flags['all-gates'] ? [fault.gate] : undefined
    const verdict = await verifyChanges(base, group.flatMap(({ changes }) => changes), { level, only }, session.verify)
    if (level === 'full') await session.heat()
    const outcome = outcomeOf({ fault }, verdict)
    if (outcome.verdict !== 'right') console.dir({ gates: verdict.gates, diagnostics: verdict.diagnostics }, { breakLength: Infinity, depth: 2 })
    if (!verdict.ok && group.length > 1) return split(group, verdict.diagnostics.map(({ path }) => path).join())
    for (const { name, key, label } of group) {
      saveResult('verify', name, { key, together: group.length, level, gates: only ? 'expected' : 'all', ...outcome })
      console.log(`${outcome.verdict}\t${label}`)
    }
    return []
  }

  const due = withResults().filter((each) => new RegExp(flags.match).test(each.label) && isDue(each))
  const { alone = [], grouped = [] } = Object.groupBy(due, ({ fault }) => (fault && !flags.plain ? 'alone' : 'grouped'))
  const waiting = [...groupsOf(alone, 1), ...groupsOf(grouped, size)]
  // A script that fails with no change would seem to catch every fault. One fault that got past all four shows that none does.
  if (flags.plain && due.length > 0 && !withResults().some(({ plain }) => plain?.caughtBy === null) && (await runPlain(environment, [])).caughtBy) {
    throw new Error("The app's own scripts fail with no change.")
  }
  while (waiting.length > 0 && Date.now() < deadline) waiting.unshift(...(await (flags.plain ? tryPlain : tryVerify)(waiting.shift()!)))
  await session.close()

  const rows = withResults()
  console.log(tableOf(rows))
  process.exitCode = rows.every(({ verify }) => verify?.verdict === 'right') ? 0 : 1
})
