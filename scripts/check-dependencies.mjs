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
  // npm's record says that an install finished, but `--package-lock-only` rewrites it too, so each package is asked as well.
  const isInstalled = (path, { version }) => {
    const manifest = JSON.parse(readFileSync(join(root, path, 'package.json'), 'utf8'))
    return installed[path]?.version === version && (!version || manifest.version === version)
  }
  return Object.entries(packagesIn('package-lock.json')).every(([path, entry]) => !path || !isNeeded(entry) || isInstalled(path, entry))
}

/** A package has no lockfile, and npm has installed all but perhaps the native parts. */
const loadsNativeParts = () => Promise.all([import('oxc-parser'), import('oxc-resolver')])

try {
  process.exitCode = (existsSync(join(root, 'package-lock.json')) ? matchesLockfile() : await loadsNativeParts()) ? 0 : 1
} catch {
  process.exitCode = 1
}
