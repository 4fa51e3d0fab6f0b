// Runs the cases that have no result yet, and prints the table. docs/verdicts.md has the options.
import { parseArgs } from 'node:util'
import { keyOf, sha256 } from '../../src/core/hash.ts'
import { selectSandbox } from '../../src/sandbox/select.ts'
import { prepareEnvironment } from '../../src/workspace/environment.ts'
import { withTempDir } from '../../src/workspace/files.ts'
import { openApp, verifyChanges } from './app.ts'
import { changesOf } from './case.ts'
import { cases } from './cases/all.ts'
import { outcomeOf } from './outcome.ts'
import { runPlain } from './plain.ts'
import { readResults, saveResult } from './results.ts'
import { tableOf } from './table.ts'

const shownOutputChars = 600
const flag = { type: 'boolean', default: false } as const
const { values: flags } = parseArgs({
  options: { 'plain': flag, 'again': flag, 'all-gates': flag, 'match': { type: 'string', default: '' }, 'minutes': { type: 'string', default: 'Infinity' } },
})
const deadline = Date.now() + Number(flags.minutes) * 60_000

await withTempDir(async (dir) => {
  const base = await openApp(dir)
  const suite = cases.map((each) => {
    const changes = changesOf(base.snapshot, each.files)
    const key = keyOf([base.snapshot.treeId, each.fault, changes.map(({ path, content }) => [path, content && sha256(content)])])
    return { ...each, changes, key, label: `${each.fault ? `${each.fault.gate} ${each.fault.code}` : 'sound'}: ${each.name}` }
  })
  function withResults() {
    const [verify, plain] = [readResults('verify'), readResults('plain')]
    const current = <Row extends { key: string }>(row: Row | undefined, key: string) => (row?.key === key ? row : undefined)
    return suite.map((each) => ({ ...each, verify: current(verify[each.name], each.key), plain: current(plain[each.name], each.key) }))
  }

  const environment = await prepareEnvironment({ ...base, sandbox: await selectSandbox() })
  let controlled = false
  for (const { name, label, fault, changes, key, verify, plain } of withResults().filter((each) => new RegExp(flags.match).test(each.label))) {
    if (Date.now() >= deadline) break
    const gates = fault && !flags['all-gates'] ? 'expected' : 'all'
    if (flags.plain && fault && (flags.again || !plain)) {
      // A script that fails with no change would seem to catch every fault. One fault that got past all four shows that none does.
      controlled ||= withResults().some((row) => row.plain?.caughtBy === null) || !(await runPlain(environment, [])).caughtBy
      if (!controlled) throw new Error("The app's own scripts fail with no change.")
      const { caughtBy, output } = await runPlain(environment, changes)
      saveResult('plain', name, { key, caughtBy })
      console.log(`${caughtBy ?? 'missed'}\t${label}${output && `\n${output.trim().slice(-shownOutputChars).replace(/^/gm, '\t')}`}`)
    } else if (!flags.plain && (flags.again || verify?.verdict !== 'right' || (gates === 'all' && verify.gates !== gates))) {
      const verdict = await verifyChanges(base, changes, { level: 'full', only: fault && gates === 'expected' ? [fault.gate] : undefined })
      const outcome = outcomeOf({ fault }, verdict)
      saveResult('verify', name, { key, gates, ...outcome })
      console.log(`${outcome.verdict}\t${label}`)
      if (outcome.verdict !== 'right') console.dir({ gates: verdict.gates, diagnostics: verdict.diagnostics }, { breakLength: Infinity })
    }
  }
  const rows = withResults()
  console.log(tableOf(rows))
  process.exitCode = rows.every(({ verify }) => verify?.verdict === 'right') ? 0 : 1
})
