import { applyEdits, modify } from 'jsonc-parser'
import { validRange } from 'semver'
import { UserError } from '../core/errors.ts'
import type { ProjectModel } from '../core/project.ts'
import { type Change, mergeChanges, readText } from '../core/tree.ts'
import type { Sandbox } from '../sandbox/types.ts'
import { describeFailure } from './commands.ts'
import { withTempDir } from './files.ts'
import { installInputs } from './install/inputs.ts'
import { withOnlineBox } from './install/online.ts'
import type { Progress } from './install/types.ts'
import { installMs } from './limits.ts'
import { dependencyFields, inDir, type PackageJson } from './manifest.ts'
import { provideInstaller } from './tools.ts'
import type { Snapshot } from './types.ts'

interface Wanted {
  name: string
  range?: string
  dev?: boolean
}

const packageName = /^(@[a-z0-9][\w.-]*\/)?[a-z0-9][\w.-]*$/i
const tag = /^[a-z][a-z0-9-]*$/i

/** A model writes these, so anything that a manager could take for a flag, a path or a URL is refused. */
function specOf({ name, range = 'latest' }: Wanted): string {
  if (!packageName.test(name) || /\.(tgz|tar|gz)$/.test(name) || !(validRange(range) ?? tag.test(range))) {
    throw new UserError('bad-dependency', `"${name}@${range}" is not a registry package with a version range or tag, such as zod@^4.`)
  }
  return range === 'latest' || range === '' ? name : `${name}@${range}`
}

/** Copies the manager's choices for `names` into the real manifest, whose other bytes stay. */
function withRanges(original: string, names: string[], updated: PackageJson): string {
  const bom = original.startsWith('\uFEFF') ? '\uFEFF' : ''
  let text = original.slice(bom.length)
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  '
  const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length, eol: text.includes('\r\n') ? '\r\n' : '\n' }
  for (const field of dependencyFields) {
    for (const name of names) {
      const range = updated[field]?.[name]
      const present = (JSON.parse(text) as PackageJson)[field]
      if (range === present?.[name]) continue
      const getInsertionIndex = (keys: string[]) => (present ? keys.filter((key) => key.localeCompare(name, 'en') < 0).length : keys.length)
      text = applyEdits(text, modify(text, [field, name], range, { formattingOptions, getInsertionIndex }))
    }
  }
  return bom + text
}

/** Adds packages to the app through its package manager. The changes are to its manifest, and its lockfile if it has one. */
export async function addDependencies(request: { snapshot: Snapshot; project: ProjectModel; sandbox: Sandbox; packages: readonly Wanted[] } & Progress): Promise<Change[]> {
  const { snapshot, project, sandbox, signal } = request
  const { manifests: [own], packageManager: { name: manager, dir: top, lockfile } } = project
  const wanted = request.packages.filter((entry) => specOf(entry) !== entry.name || !Object.hasOwn(own?.dependencies ?? {}, entry.name))
  if (wanted.length === 0) return []
  if (!own) throw new UserError('bad-dependency', `${project.root || 'The repository'} has no package.json to add a dependency to.`)
  if (/^pnpmfileChecksum:/m.test((lockfile && readText(snapshot, lockfile)) ?? '')) {
    throw new UserError('bad-dependency', `${lockfile} is shaped by a .pnpmfile, which Mergeproof never runs with the network on. Add the package yourself, and commit it.`)
  }
  const packages = { ...project, tree: snapshot }
  const installer = await provideInstaller(sandbox, packages, request)
  const manifest = inDir(own.dir, 'package.json')
  const add = (dir: string) => withOnlineBox(installer, installInputs(packages, installer), dir, async (box) => {
    for (const [dev, group] of Map.groupBy(wanted, (entry) => Boolean(entry.dev))) {
      const specs = group.map(specOf)
      const result = await box.exec(installer.add(specs, { dev, atWorkspaceRoot: own.dir === top }), { cwd: own.dir || '.', timeoutMs: installMs, signal })
      if (result.code !== 0) throw new UserError('install-failed', describeFailure(`Adding ${specs.join(', ')} with ${manager}`, result))
    }
    const updated = JSON.parse(String(await box.read(manifest))) as PackageJson
    const content = Buffer.from(withRanges(readText(snapshot, manifest)!, wanted.map(({ name }) => name), updated))
    const changes: Change[] = [{ path: manifest, content, mode: snapshot.mode(manifest)! }]
    if (lockfile) changes.push({ path: lockfile, content: (await box.read(lockfile)) ?? null, mode: snapshot.mode(lockfile)! })
    return mergeChanges(snapshot, changes)
  })
  return withTempDir(add)
}
