import { messageOf } from '../core/errors.ts'
import { journalHashIn } from '../deliver/commit-message.ts'
import { brokenLink } from '../store/chain.ts'
import { openRepository } from '../workspace/repository.ts'
import type { Entry, Hashes } from './entries.ts'
import { Journal, type RunStore } from './journal.ts'
import { follow } from './transitions.ts'

export interface AuditCheck {
  name: 'chain' | 'transitions' | 'artifacts' | 'commit'
  ok: boolean
  detail: string
}

function checkTransitions({ entries }: Journal): string {
  let expected = 'ingest'
  let hashes: Hashes = {}
  for (const entry of entries) {
    if ('state' in entry && entry.state !== expected) throw new Error(`The run went to ${entry.state} where the table leads to ${expected}.`)
    if (entry.type === 'intent' && Object.entries(entry.needs).some(([name, hash]) => hashes[name as keyof Hashes] !== hash)) {
      throw new Error(`${entry.state} began from an artifact that no earlier state produced.`)
    }
    if (entry.type === 'transition' && follow(entry.state, entry.event) !== (expected = entry.to)) throw new Error(`The table has no way from ${entry.state} to ${entry.to}.`)
    if ('outputs' in entry) hashes = { ...hashes, ...entry.outputs }
  }
  return `${entries.filter(({ type }) => type === 'transition').length} transitions follow the table`
}

function hashesIn(entry: Entry): (string | null | undefined)[] {
  if ('outputs' in entry) return Object.values(entry.outputs)
  return entry.type === 'asked' ? [entry.prompt] : entry.type === 'charged' ? [entry.reply] : []
}

async function checkArtifacts(journal: Journal): Promise<string> {
  const hashes = new Set(journal.entries.flatMap(hashesIn).flatMap((hash) => hash ?? []))
  for (const hash of hashes) await journal.load(hash)
  return `${hashes.size} artifacts match their hashes`
}

async function checkCommit(journal: Journal, chain: string[]): Promise<string> {
  const { repo, base, facts, branch } = journal.position
  const { candidate = [], evidence } = await journal.artifacts()
  const repository = await openRepository(repo)
  const commit = await repository.readCommit(facts.commit!)
  if (!evidence?.verdict.ok) throw new Error('The run holds no passing proof.')
  if (commit.parents.join() !== base) throw new Error("The commit's parent is not the base.")
  if (commit.tree !== (await repository.writeTree(await repository.snapshot(base), candidate))) throw new Error("The commit's tree is not the proven one.")
  const vouched = journal.entries[chain.indexOf(journalHashIn(commit.message) ?? '')]
  if (vouched?.type !== 'intent' || vouched.state !== 'package') throw new Error("The commit does not carry this journal's hash.")
  const moved = (await repository.branchTip(branch)) === facts.commit ? '' : `; ${branch} no longer points at it`
  return `${facts.commit!.slice(0, 12)} is the proven tree and carries the journal's hash${moved}`
}

export async function auditRun(store: RunStore, id: string): Promise<{ id: string; ok: boolean; checks: AuditCheck[] }> {
  const links = await store.links(id)
  const broken = brokenLink(links)
  if (broken) return { id, ok: false, checks: [{ name: 'chain', ok: false, detail: `Entry ${broken.seq} does not match its hash.` }] }
  const journal = await Journal.open(store, id)
  const checks: AuditCheck[] = []
  async function check(name: AuditCheck['name'], work: () => string | Promise<string>) {
    try {
      checks.push({ name, ok: true, detail: await work() })
    } catch (error) {
      checks.push({ name, ok: false, detail: messageOf(error) })
    }
  }
  await check('chain', async () => {
    const listed = (await store.runs({ idPrefix: id }))[0]?.status
    if (listed !== (journal.position.ending ?? 'running')) throw new Error(`The run is listed as ${listed}, and its journal does not end so.`)
    return `${links.length} entries, each following from the one before`
  })
  await check('transitions', () => checkTransitions(journal))
  await check('artifacts', () => checkArtifacts(journal))
  if (journal.position.ending === 'shipped') await check('commit', () => checkCommit(journal, links.map(({ hash }) => hash)))
  return { id, ok: checks.every(({ ok }) => ok), checks }
}
