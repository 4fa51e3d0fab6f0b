import { readFileSync, realpathSync, statSync } from 'node:fs'
import { join, sep } from 'node:path'
import { isSecretFile } from '../core/paths.ts'
import { maxSourceBytes } from './limits.ts'

/** A file under an install. Repository code has written there, so a link that leads out of it, or to a secret, is not followed. */
export function readInstalled(installedDir: string, path: string): Buffer | undefined {
  try {
    const real = realpathSync(join(installedDir, path))
    const stats = statSync(real)
    const allowed = real.startsWith(realpathSync(installedDir) + sep) && !isSecretFile(real) && stats.isFile() && stats.size <= maxSourceBytes
    return allowed ? readFileSync(real) : undefined
  } catch {
    return undefined
  }
}
