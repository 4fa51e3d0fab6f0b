import type { Plan } from '../core/plan.ts'
import { redact } from '../core/redact.ts'
import type { Ticket } from '../core/ticket.ts'
import { toJson } from '../deliver/files.ts'
import type { Attempt, Evidence } from '../deliver/types.ts'
import type { Role, Usage } from '../model/types.ts'
import type { ArtifactName, Artifacts } from './artifacts.ts'
import type { Entry, Hashes } from './entries.ts'
import type { Journal } from './journal.ts'
import type { RunSummary } from './summary.ts'

/** `prompt` and `reply` name attachments. */
export interface Call {
  role: Role
  call: number
  prompt: string
  reply?: string
  usage?: Usage
  /** For a reply with edits. */
  applied?: boolean
}

export interface Repair {
  /** What was turned down. */
  attempt: Attempt
  /** What the round changed, once it is over. */
  diff?: string
  outcome?: string
}

/** All that the page of a run shows. It comes from the journal alone. Prompts, replies and pictures are attachments, read apart. */
export interface RunReport {
  run: RunSummary
  ticket: Ticket
  plan?: Plan
  /** Its screenshots name attachments. */
  evidence?: Evidence
  /** Routes whose pictures before and after are the same file, byte for byte. */
  unchangedPages: string[]
  diff: string
  repairs: Repair[]
  calls: Call[]
  entries: Entry[]
  maxCostUsd: number
}

async function artifact<Name extends ArtifactName>(journal: Journal, name: Name, hashes: Hashes = journal.position.hashes): Promise<Artifacts[Name] | undefined> {
  const hash = hashes[name]
  return hash ? journal.load<Artifacts[Name]>(hash) : undefined
}

/** A secret of several lines takes their signs with it. They are put back, so that the rest still reads as a diff. */
export function redactDiff(diff: string): string {
  const lines = diff.split('\n')
  return redact(diff).split('\n').map((line, index) => {
    const sign = /^[-+ ]/.exec(lines[index]!)?.[0] ?? ''
    return line.startsWith(sign) ? line : sign + line
  }).join('\n')
}

function callsOf({ entries }: Journal): Call[] {
  const calls = new Map<string, Call>()
  for (const entry of entries) {
    if (entry.type === 'asked') {
      // A resumed state asks again, and is given the reply that was paid for.
      const { role, call, prompt } = entry
      calls.set(`${role}-${call}`, { ...calls.get(`${role}-${call}`), role, call, prompt })
    }
    if (entry.type === 'edited') Object.assign(calls.get(`${entry.role}-${entry.call}`) ?? {}, { applied: entry.applied })
    if (entry.type === 'charged' && entry.reply) Object.assign(calls.get(entry.id.split('.')[0]!) ?? {}, { reply: entry.reply, usage: entry.usage })
  }
  return [...calls.values()]
}

async function repairsOf(journal: Journal): Promise<Repair[]> {
  const attempts = (await artifact(journal, 'attempts')) ?? []
  const rounds = journal.entries.filter((entry) => entry.type === 'transition').filter(({ state }) => state === 'repair')
  return Promise.all(
    attempts.map(async (attempt, index) => {
      const round = rounds[index]
      const diffs = round && (await artifact(journal, 'diffs', round.outputs))
      return { attempt: { ...attempt, diff: redactDiff(attempt.diff) }, outcome: round?.event, diff: diffs && redactDiff(diffs.step) }
    }),
  )
}

export async function reportOf(journal: Journal, run: RunSummary): Promise<RunReport> {
  const evidence = await artifact(journal, 'evidence')
  const pictures = (await artifact(journal, 'pictures')) ?? {}
  const unchanged = evidence?.verdict.screenshots.filter(({ before, after }) => before && pictures[before] && pictures[before] === pictures[after]) ?? []
  const report: RunReport = {
    run,
    ticket: (await artifact(journal, 'ticket'))!,
    plan: await artifact(journal, 'plan'),
    evidence,
    unchangedPages: unchanged.map(({ route }) => route),
    diff: redactDiff((await artifact(journal, 'diffs'))?.whole ?? ''),
    repairs: await repairsOf(journal),
    calls: callsOf(journal),
    entries: journal.entries,
    maxCostUsd: journal.position.settings.models.maxCostUsd,
  }
  return JSON.parse(toJson(report)) as RunReport
}

/** By name: the text of each prompt and reply, and each picture as a data URL. */
export async function attachmentsOf(journal: Journal, isWanted: (name: string) => boolean = () => true): Promise<Record<string, string>> {
  const texts = callsOf(journal).flatMap(({ prompt, reply }) => (reply ? [prompt, reply] : [prompt]))
  const pictures = Object.entries((await artifact(journal, 'pictures')) ?? {})
  return Object.fromEntries([
    ...(await Promise.all(texts.filter(isWanted).map(async (hash) => [hash, redact(await journal.load<string>(hash))]))),
    ...pictures.filter(([file]) => isWanted(redact(file))).map(([file, base64]) => [redact(file), `data:image/png;base64,${base64}`]),
  ])
}
