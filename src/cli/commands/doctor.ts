import { styleText } from 'node:util'
import type { GateStatus } from '../../core/verdict.ts'
import type { Check } from '../../pipeline/doctor.ts'
import { defineCommand, repoFlag, sandboxFlag, waiveFlag } from '../command.ts'
import { statusLine } from '../report/gates.ts'
import { progress } from '../terminal.ts'

const looks = { ok: 'passed', unused: 'not-applicable', warning: 'waived', problem: 'failed' } as const satisfies Record<Check['status'], GateStatus>
const words: Partial<Record<GateStatus, string>> = { passed: 'runs', unverified: 'cannot run' }

const checkLine = ({ name, status, detail }: Check) => statusLine(looks[status], name, status, detail)
const section = (title: string, lines: string[]) => (lines.length ? [[styleText('bold', title), ...lines].join('\n')] : [])

export default defineCommand({
  flags: { ...repoFlag, ...waiveFlag, ...sandboxFlag },
  async run({ flags: { repo, waive, sandbox }, signal }) {
    const { doctor } = await import('../../pipeline/doctor.ts')
    const checkup = await doctor({ repo, waive, sandbox, signal, onProgress: progress })
    const text = [
      ...section('Machine', checkup.machine.map(checkLine)),
      ...section('Repository', checkup.repository.map(checkLine)),
      ...section('Gates', checkup.gates.map(({ name, status, summary }) => statusLine(status, name, words[status] ?? status, summary))),
    ].join('\n\n')
    return { exit: checkup.ok ? 0 : 1, json: checkup, text }
  },
})
