import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { UserError } from '../core/errors.ts'
import { keyOf } from '../core/hash.ts'
import { isManifest, isTestCode } from '../core/paths.ts'
import { isInstallInput, type ProjectModel } from '../core/project.ts'
import { type Change, type FileTree, mergeChanges, withChanges } from '../core/tree.ts'
import type { BoxSpec, Sandbox } from '../sandbox/types.ts'
import { withBox } from './commands.ts'
import { statInside } from './files.ts'
import { folderTree } from './folder.ts'
import { copiedBy } from './install/inputs.ts'
import { fingerprint, install, installKey } from './install/install.ts'
import { managerFor } from './install/manager.ts'
import { binFolders } from './install/scripts.ts'
import type { Progress } from './install/types.ts'
import { cachedLayer } from './layer.ts'
import { contain, linkInto } from './links.ts'
import { lockedPaths, scratchPaths } from './locks.ts'
import { inDir } from './manifest.ts'
import { readPackages } from './packages.ts'
import { guestOutput, needsSetUp, ownScripts, setUp } from './set-up.ts'
import { provideInstaller } from './tools.ts'
import type { BoxRequest, Environment, Snapshot, Supply } from './types.ts'

interface Request extends Progress {
  snapshot: Snapshot
  project: ProjectModel
  sandbox: Sandbox
  changes?: readonly Change[]
  /** Set-up runs on the changes even if they install nothing new. */
  rebuild?: boolean
}

/** No tool should wait for a network that is not there. */
const quiet = { NUXT_TELEMETRY_DISABLED: '1', DO_NOT_TRACK: '1', CHECKPOINT_DISABLE: '1', npm_config_update_notifier: 'false', npm_config_offline: 'true' }

function boxEnv({ project, path, env }: Supply, more: Record<string, string> = {}): Record<string, string> {
  return { ...env, ...project.config.env, ...more, PATH: [more.PATH, ...path].filter(Boolean).join(':') }
}

async function supplyNode(tree: FileTree, given: ProjectModel, sandbox: Sandbox, progress: Progress): Promise<Supply> {
  const packages = { tree, ...readPackages(tree, given.root) }
  const project = { ...given, manifests: packages.manifests, packageManager: packages.packageManager }
  const installer = await provideInstaller(sandbox, packages, progress)
  const { dir, warnings } = await install(packages, installer, progress)
  const inBox = { mounts: installer.mounts, path: [...binFolders(project.root), ...installer.path], env: { ...quiet, ...installer.env } }
  return { project, key: installKey(packages, installer), modules: dir, ...inBox, scripts: ownScripts(project), warnings }
}

/** The changes that bear on what is installed: manifests, lockfiles, patches and local packages. */
export function installChanges(tree: FileTree, project: ProjectModel, changes: readonly Change[]): Change[] {
  if (changes.length === 0 || project.toolchain === 'python') return changes.filter(({ path }) => isInstallInput(project, path))
  const packages = { tree, ...readPackages(tree, project.root) }
  const isCopied = copiedBy(packages, managerFor(packages))
  return changes.filter(({ path }) => isManifest(path) || path.endsWith('.patch') || isCopied(path))
}

/** A base commit's files, dependencies and generated sources. Each part is made once, then comes from the cache. */
export async function prepareEnvironment(request: Request): Promise<Environment> {
  const { snapshot, sandbox, signal } = request
  const given = mergeChanges(snapshot, request.changes ?? [])
  const tree = withChanges(snapshot, given)
  const implied = installChanges(tree, request.project, given)
  if (given.length > 0 && implied.length === 0 && !request.rebuild) return prepareEnvironment({ ...request, changes: [] })

  const provide = request.project.toolchain === 'python' ? (await import('./python/supply.ts')).supplyPython : supplyNode
  const [sources, supply] = await Promise.all([snapshot.materialise(), provide(tree, request.project, sandbox, request)])
  const { project } = supply
  const key = keyOf(snapshot.treeId, fingerprint(given), supply.key, project.root, project.config, sandbox.identity ?? sandbox.name)

  const generate = async (dir: string) => {
    const spec = { layers: [sources, ...(supply.modules ? [supply.modules] : [])], sources, changes: given, env: boxEnv(supply) }
    const mounts = [...supply.mounts, { host: dir, guest: guestOutput, writable: true }]
    const warnings = needsSetUp(supply) ? await withBox(sandbox.open({ ...spec, mounts }), (box) => setUp(box, supply, request)) : []
    contain(dir)
    const generated = folderTree(dir)
    const rewritten = tree.paths.filter((path) => generated.mode(path) && !generated.read(path)!.equals(tree.read(path)!))
    const tampered = given.length > 0 ? rewritten.filter(isTestCode) : []
    if (tampered.length > 0) throw new UserError('set-up', `With the change, set-up rewrites tests: ${tampered.join(', ')}.`)
    if (rewritten.length > 0) warnings.push(`Set-up rewrote tracked files, and the gates see them so: ${rewritten.join(', ')}.`)
    if (!supply.modules) return warnings
    await linkInto(dir, supply.modules)
    await linkInto(dir, sources)
    const modules = inDir(project.packageManager.dir, 'node_modules')
    if (!statInside(dir, modules) && (!project.packageManager.dir || statInside(dir, project.packageManager.dir)?.isDirectory())) mkdirSync(join(dir, modules))
    return warnings
  }
  const installed = await cachedLayer('environments', key, generate, signal)
  const modules = [...new Set([project.packageManager.dir, project.root, ...project.manifests.map(({ dir }) => dir)])]
    .map((dir) => inDir(dir, 'node_modules'))
    .filter((path) => statInside(installed.dir, path)?.isDirectory())

  function specOf({ unlocked, ...options }: BoxRequest = {}): BoxSpec {
    const changes = [...new Map([...implied, ...(options.changes ?? [])].map((change) => [change.path, change])).values()]
    const files = withChanges(snapshot, changes)
    return {
      // The lower layer adds the tracked links that lead out of the tree, which only a box may follow.
      layers: [sources, installed.dir],
      sources,
      changes,
      locked: [...modules, ...(unlocked ? [] : lockedPaths(files))],
      scratch: [...scratchPaths(files, modules), ...(options.scratch ?? [])],
      mounts: [...supply.mounts, ...(options.mounts ?? [])],
      env: boxEnv(supply, options.env),
      caps: options.caps,
    }
  }

  return {
    key,
    installedDir: supply.venv ?? installed.dir,
    warnings: [...supply.warnings, ...installed.warnings],
    forChanges: (changes) => prepareEnvironment({ ...request, changes, rebuild: false }),
    openBox: (options) => sandbox.open(specOf(options)),
    cloneBox: async (options, warming) => sandbox.clone?.(specOf(options), { ...warming, key: keyOf(key, warming.key) }),
  }
}
