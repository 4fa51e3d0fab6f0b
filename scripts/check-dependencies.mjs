// Exits with 0 if Mergeproof's dependencies are in place. Plain JavaScript, since it also runs under node_modules.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

const root = join(import.meta.dirname, '..')
const packagesIn = (lockfile) => JSON.parse(readFileSync(join(root, lockfile), 'utf8')).packages
process.report.excludeNetwork = true
const thisLibc = process.report.getReport().header.glibcVersionRuntime ? 'glibc' : 'musl'

/** npm skips an optional native package when its own Node is too old for it, so those for this platform count too. */
function isNeeded({ optional, os, cpu, libc }) {
  return !optional || (os?.includes(process.platform) && (cpu?.includes(process.arch) ?? true) && (libc?.includes(thisLibc) ?? true))
}

function matchesLockfile() {
  const installed = packagesIn('node_modules/.package-lock.json')
  return Object.entries(packagesIn('package-lock.json')).every(([path, entry]) => !path || !isNeeded(entry) || installed[path]?.version === entry.version)
}

/** A package has no lockfile, and npm has installed all but perhaps the native parts. */
const loadsNativeParts = () => Promise.all([import('oxc-parser'), import('oxc-resolver')])

try {
  process.exitCode = (existsSync(join(root, 'package-lock.json')) ? matchesLockfile() : await loadsNativeParts()) ? 0 : 1
} catch {
  process.exitCode = 1
}
