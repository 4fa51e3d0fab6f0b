import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { inDir, type PackageJson } from '../manifest.ts'
import { installScripts } from './inputs.ts'
import { lifecycleEnv, type Script } from './scripts.ts'

const foldersIn = (dir: string) => (existsSync(dir) ? readdirSync(dir, { withFileTypes: true }).filter((entry) => entry.isDirectory()).map(({ name }) => name) : [])

/** Every package in a `node_modules` folder, inner ones first. Links are passed over, so each is found once. */
function packagesIn(root: string, modules: string): string[] {
  return foldersIn(join(root, modules)).flatMap((name) => {
    const dir = `${modules}/${name}`
    // Scopes hold packages, and so do the stores of pnpm and Bun.
    if (/^[@.]/.test(name)) return packagesIn(root, dir)
    return [...packagesIn(root, `${dir}/node_modules`), dir]
  })
}

function manifestAt(file: string): PackageJson & { version?: string } {
  try {
    return JSON.parse(readFileSync(file, 'utf8')) as PackageJson
  } catch {
    return {}
  }
}

/**
 * The build scripts of what is installed in `root`, one list for each package.
 * We run them ourselves, since a manager's `rebuild` stops at the first script that wants the network.
 */
export function buildScripts(root: string, dirs: string[], builds: (name: string) => boolean = () => true): Script[][] {
  return dirs.flatMap((dir) => packagesIn(root, inDir(dir, 'node_modules'))).flatMap((dir) => {
    const manifest = manifestAt(join(root, dir, 'package.json'))
    const isNative = manifest.gypfile !== false && !manifest.scripts?.preinstall && existsSync(join(root, dir, 'binding.gyp'))
    const commands: Record<string, string | undefined> = { ...(isNative && { install: 'node-gyp rebuild' }), ...manifest.scripts }
    const scripts = installScripts.filter((event) => commands[event]).map((event) => ({
      title: `The ${event} script of ${manifest.name}, run offline,`,
      dir,
      command: commands[event]!,
      env: lifecycleEnv(event, dir, manifest),
    }))
    return scripts.length > 0 && builds(manifest.name ?? '') ? [scripts] : []
  })
}
