import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { keyOf } from '../core/hash.ts'
import { isManifest } from '../core/paths.ts'
import type { ProjectModel } from '../core/project.ts'
import { type Change, mergeChanges, withChanges } from '../core/tree.ts'
import type { BoxSpec, Sandbox } from '../sandbox/types.ts'
import { withBox } from './commands.ts'
import { statInside } from './files.ts'
import { folderTree } from './folder.ts'
import { installInputs } from './install/inputs.ts'
import { fingerprint, install, installKey } from './install/install.ts'
import { managerFor } from './install/manager.ts'
import { binFolders } from './install/scripts.ts'
import type { Installer, Packages, Progress } from './install/types.ts'
import { cachedLayer } from './layer.ts'
import { contain, linkInto } from './links.ts'
import { lockedPaths, scratchPaths } from './locks.ts'
import { inDir } from './manifest.ts'
import { readPackages } from './packages.ts'
import { guestOutput, needsSetUp, setUp } from './set-up.ts'
import { provideInstaller } from './tools.ts'
import type { Environment, Snapshot } from './types.ts'

interface Request extends Progress {
  snapshot: Snapshot
  project: ProjectModel
  sandbox: Sandbox
  changes?: readonly Change[]
}

/** No tool should wait for a network that is not there. */
const quiet = { NUXT_TELEMETRY_DISABLED: '1', DO_NOT_TRACK: '1', CHECKPOINT_DISABLE: '1', npm_config_update_notifier: 'false', npm_config_offline: 'true' }

function boxEnv({ root, config }: ProjectModel, installer: Installer, more: Record<string, string> = {}): Record<string, string> {
  const PATH = [more.PATH, ...binFolders(root), ...installer.path].filter(Boolean).join(':')
  return { ...quiet, ...installer.env, ...config.env, ...more, PATH }
}

/** The changes that bear on what is installed: manifests, lockfiles, patches and local packages. */
function installChanges(packages: Packages, changes: readonly Change[]): Change[] {
  if (changes.length === 0) return []
  const inputs = new Map(installInputs(packages, managerFor(packages)).map(({ path, content }) => [path, content]))
  // A command's stub is an input too, but its real content is not.
  const isInput = ({ path, content }: Change) => content && inputs.get(path)?.equals(content)
  return changes.filter((change) => isManifest(change.path) || change.path.endsWith('.patch') || isInput(change))
}

/** A base commit's files, dependencies and generated sources. Each part is made once, then comes from the cache. */
export async function prepareEnvironment(request: Request): Promise<Environment> {
  const { snapshot, sandbox, signal } = request
  const given = mergeChanges(snapshot, request.changes ?? [])
  const tree = withChanges(snapshot, given)
  const packages = { tree, ...readPackages(tree, request.project.root) }
  const implied = installChanges(packages, given)
  if (given.length > 0 && implied.length === 0) return prepareEnvironment({ ...request, changes: [] })

  const project = { ...request.project, manifests: packages.manifests, packageManager: packages.packageManager }
  const [sources, installer] = await Promise.all([snapshot.materialise(), provideInstaller(sandbox, packages, request)])
  const dependencies = await install(packages, installer, request)
  const key = keyOf(snapshot.treeId, fingerprint(given), installKey(packages, installer), project.root, project.config)

  const generate = async (dir: string) => {
    const spec = { layers: [sources, dependencies.dir], changes: given, env: boxEnv(project, installer) }
    const mounts = [...installer.mounts, { host: dir, guest: guestOutput, writable: true }]
    const warnings = needsSetUp(project) ? await withBox(sandbox.open({ ...spec, mounts }), (box) => setUp(box, project, request)) : []
    contain(dir)
    const generated = folderTree(dir)
    const rewritten = tree.paths.filter((path) => generated.mode(path) && !generated.read(path)!.equals(tree.read(path)!))
    if (rewritten.length > 0) warnings.push(`Set-up rewrote tracked files, and the gates see them so: ${rewritten.join(', ')}.`)
    await linkInto(dir, dependencies.dir)
    await linkInto(dir, sources)
    const modules = inDir(project.packageManager.dir, 'node_modules')
    if (!statInside(dir, modules) && (!project.packageManager.dir || statInside(dir, project.packageManager.dir)?.isDirectory())) mkdirSync(join(dir, modules))
    return warnings
  }
  const installed = await cachedLayer('environments', key, generate, signal)
  const modules = [...new Set([project.packageManager.dir, project.root, ...project.manifests.map(({ dir }) => dir)])]
    .map((dir) => inDir(dir, 'node_modules'))
    .filter((path) => statInside(installed.dir, path)?.isDirectory())

  return {
    key,
    installedDir: installed.dir,
    warnings: [...dependencies.warnings, ...installed.warnings],
    forChanges: (changes) => prepareEnvironment({ ...request, changes }),
    openBox({ unlocked, ...options } = {}) {
      const changes = [...new Map([...implied, ...(options.changes ?? [])].map((change) => [change.path, change])).values()]
      const files = withChanges(snapshot, changes)
      const spec: BoxSpec = {
        // The lower layer adds the tracked links that lead out of the tree, which only a box may follow.
        layers: [sources, installed.dir],
        changes,
        locked: [...modules, ...(unlocked ? [] : lockedPaths(files))],
        scratch: [...scratchPaths(files, modules), ...(options.scratch ?? [])],
        mounts: [...installer.mounts, ...(options.mounts ?? [])],
        env: boxEnv(project, installer, options.env),
        caps: options.caps,
      }
      return sandbox.open(spec)
    },
  }
}
