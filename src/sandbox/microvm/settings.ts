import { existsSync } from 'node:fs'
import { totalmem } from 'node:os'
import { resolve } from 'node:path'
import { UserError } from '../../core/errors.ts'
import { megabyte } from '../limits.ts'
import { usualMemoryMb } from './limits.ts'

/** What the agent and Mergeproof's own steps need. */
const required = ['?essential', 'bubblewrap', 'busybox-static', 'git', 'libstdc++6', 'mawk', 'mount', 'socat']
/** For the render gate, whichever of the two browsers it finds on the host, and for Python projects and native modules. */
const usual = 'chromium chromium-headless-shell fonts-liberation procps python3 make g++'

export function guestPackages(): string[] {
  const more = (process.env.MERGEPROOF_VM_PACKAGES ?? usual).split(/[\s,]+/).filter(Boolean)
  const bad = more.find((name) => !/^[a-z0-9][a-z0-9+.-]*[a-z0-9+]$/.test(name))
  if (bad) throw new UserError('sandbox', `MERGEPROOF_VM_PACKAGES holds "${bad}", which is not the name of a Debian package.`)
  return [...required, ...more.sort()]
}

/** A file of apt sources, for a host whose own are not Debian's. */
export function chosenSources(): string | undefined {
  const file = process.env.MERGEPROOF_VM_SOURCES
  if (file && !existsSync(file)) throw new UserError('sandbox', `MERGEPROOF_VM_SOURCES names ${file}, which does not exist.`)
  return file && resolve(file)
}

function setting(name: string, least: number, most: number): number | undefined {
  const text = process.env[name]
  if (!text) return undefined
  if (!/^\d+$/.test(text) || Number(text) < least || Number(text) > most) throw new UserError('sandbox', `${name} takes a whole number from ${least} to ${most}, not "${text}".`)
  return Number(text)
}

export const memoryMb = (): number => setting('MERGEPROOF_VM_MEMORY_MB', 512, 262_144) ?? Math.min(usualMemoryMb, Math.floor(totalmem() / 2 / megabyte))
export const chosenSlowdown = (): number | undefined => setting('MERGEPROOF_VM_SLOWDOWN', 1, 500)

/** Refuses a bad one before anything is built. */
export function checkSettings(): void {
  for (const read of [guestPackages, chosenSources, memoryMb, chosenSlowdown]) read()
}
