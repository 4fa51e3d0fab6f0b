import { spawnSync } from 'node:child_process'
import { mkdtempSync, writeFileSync } from 'node:fs'
import { disk } from './layout.ts'

export type Mount = [source: string, target: string, type: string, options: string]

export const bind = (source: string, target: string, options = 'rbind'): Mount => [source, target, 'none', options]

export function runTool(tool: string, args: string[], cwd?: string): void {
  const { status, stderr, error } = spawnSync(tool, args, { cwd, encoding: 'utf8', stdio: ['ignore', 'ignore', 'pipe'] })
  if (status !== 0) throw new Error(`The sandbox could not be built: ${error?.message ?? stderr.trim().split('\n', 1)[0]}`)
}

export const diskFolder = (): string => mkdtempSync(`${disk}/`)

const escape = (field: string) => field.replace(/[ \t\n\v\f\r\\#]/g, (character) => `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`)

/** One process mounts a whole table, in order. bubblewrap's own binds take quadratic time, and its arguments stop at 9,000. */
export function mountAll(mounts: Mount[], cwd?: string): void {
  if (mounts.length === 0) return
  const table = `${disk}/fstab`
  writeFileSync(table, mounts.map((fields) => `${fields.map(escape).join(' ')}\n`).join(''))
  runTool('mount', ['--all', '--no-mtab', '--no-canonicalize', '--internal-only', '--fstab', table], cwd)
}

/** `layers` come highest first. Root can change an owner without copying the file; a user namespace has only user attributes. */
export function overlay(layers: string[], target: string, root: boolean): Mount {
  const folders = `lowerdir=${layers.join(':')},upperdir=${diskFolder()},workdir=${diskFolder()}`
  return ['overlay', target, 'overlay', `nosuid,nodev,${folders},${root ? 'metacopy=on' : 'userxattr'}`]
}
