import { formatCost } from '../../src/core/format.ts'
import type { GateStatus } from '../../src/core/verdict.ts'
import type { RunSummary } from '../../src/pipeline/summary.ts'

export type Tone = 'good' | 'bad' | 'warn' | 'live' | 'plain'

export const statusTones: Record<RunSummary['status'], Tone> = { running: 'live', shipped: 'good', escalated: 'warn', rejected: 'bad', cancelled: 'plain', interrupted: 'warn' }

export const gateTones: Record<GateStatus, Tone> = { 'passed': 'good', 'failed': 'bad', 'unverified': 'bad', 'waived': 'warn', 'not-applicable': 'plain' }

export const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1)

export const repoName = (repo: string): string => repo.replace(/\.git$/, '').split('/').findLast(Boolean) ?? repo

/** Names for a menu. Two repositories of one name keep their whole paths. */
export function repoChoices(repos: string[]): [string, string][] {
  const byName = Map.groupBy(repos, repoName)
  return repos.map((repo) => [repo, byName.get(repoName(repo))!.length > 1 ? repo : repoName(repo)])
}

/** A cost under a heading that says so. */
export const formatAmount = (usd: number | null): string => (usd === null ? 'unknown' : formatCost(usd))

export const formatDate = (iso: string): string => new Date(iso).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })

export function formatAge(iso: string, now: number): string {
  const minutes = Math.floor((now - Date.parse(iso)) / 60_000)
  if (minutes < 60) return minutes < 1 ? 'just now' : `${minutes} min ago`
  return minutes < 24 * 60 ? `${Math.floor(minutes / 60)} h ago` : new Date(iso).toLocaleDateString(undefined, { dateStyle: 'medium' })
}

export const elapsed = ({ status, ms, createdAt }: RunSummary, now: number): number => (status === 'running' ? Math.max(ms, now - Date.parse(createdAt)) : ms)

/** A tracker's or forge's address, unless it is of a kind that could run script. */
export const webLink = (url: string | undefined): string | undefined => (/^https?:\/\//i.test(url ?? '') ? url : undefined)

export const percent = (part: number, whole: number): string => `${whole > 0 ? (100 * part) / whole : 0}%`
