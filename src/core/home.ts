import { homedir } from 'node:os'
import { join, resolve } from 'node:path'

/** The folder that holds package.json, in a checkout and when installed. */
export const packageRoot = resolve(import.meta.dirname, '../..')

function homeFolder(name: string, xdg: string | undefined, fallback: string): string {
  const home = process.env.MERGEPROOF_HOME
  return home ? resolve(home, name) : join(xdg || join(homedir(), fallback), 'mergeproof')
}

/** What must be kept: the journal, evidence and failure packets. */
export function stateDir(...parts: string[]): string {
  return join(homeFolder('state', process.env.XDG_STATE_HOME, '.local/state'), ...parts)
}

/** What can be made again: checkouts, dependencies, base results. */
export function cacheDir(...parts: string[]): string {
  return join(homeFolder('cache', process.env.XDG_CACHE_HOME, '.cache'), ...parts)
}
