import { readFileSync } from 'node:fs'
import { guestRoot } from '../../sandbox/types.ts'
import { filesUnder } from '../browser/saved-files.ts'

export interface VitePlugin {
  api?: { options?: { compiler?: { invalidateTypeCache?(file: string): void } } }
}

export const typedMacro = /\bdefine(Props|Emits|Model)\s*</

const hasTypedMacro = (file: string) => file.endsWith('.vue') && typedMacro.test(readFileSync(file, 'utf8'))

/**
 * Runs in the box: the files that Vite must compile again after `changed` were written. Props are compiled from imported types,
 * by way of files that Vite never sees, so Vue's compiler is made to forget those too.
 */
export function staleFiles(changed: string[], plugins: readonly VitePlugin[]): string[] {
  if (!changed.length) return []
  const files = filesUnder(guestRoot)
  for (const compiler of new Set(plugins.map(({ api }) => api?.options?.compiler))) for (const file of [...files, ...changed]) compiler?.invalidateTypeCache?.(file)
  const mayShareTypes = (file: string) => !files.includes(file) || !file.endsWith('.vue') || /\b(export|declare)\s/.test(readFileSync(file, 'utf8'))
  return changed.some(mayShareTypes) ? [...new Set([...changed, ...files.filter(hasTypedMacro)])] : changed
}
