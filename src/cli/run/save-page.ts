import { mkdir, writeFile } from 'node:fs/promises'
import { dirname, resolve } from 'node:path'
import { messageOf, UserError } from '../../core/errors.ts'
import { runDir } from '../../pipeline/context.ts'
import type { Journal } from '../../pipeline/journal.ts'
import { attachmentsOf, reportOf } from '../../pipeline/report.ts'
import type { RunSummary } from '../../pipeline/summary.ts'
import { buildPage } from '../../server/page.ts'
import type { Outcome } from '../command.ts'

export async function savePage(journal: Journal, run: RunSummary, out = runDir(run.id, 'report.html')): Promise<Outcome> {
  const { html } = await buildPage({ report: await reportOf(journal, run), attachments: await attachmentsOf(journal) })
  if (out === '-') return { exit: 0, json: { id: run.id, html }, text: html }
  const file = resolve(out)
  try {
    await mkdir(dirname(file), { recursive: true })
    await writeFile(file, html)
  } catch (error) {
    throw new UserError('unwritable', `Cannot write ${file}: ${messageOf(error)}`)
  }
  return { exit: 0, json: { id: run.id, file }, text: file }
}
