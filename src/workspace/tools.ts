import { emptyTree, toChanges, withChanges } from '../core/tree.ts'
import type { Sandbox } from '../sandbox/types.ts'
import { install } from './install/install.ts'
import { managerFor } from './install/manager.ts'
import type { Installer, Packages, Progress } from './install/types.ts'
import { readPackages } from './packages.ts'

const guestManager = '/opt/package-manager'

/** A host folder whose `node_modules` holds these packages, without their peers: for tools that a repository lacks. */
export async function provideTools(sandbox: Sandbox, packages: Record<string, string>, progress: Progress = {}): Promise<string> {
  const dependencies = Object.fromEntries(Object.entries(packages).sort())
  const tree = withChanges(emptyTree, toChanges({ 'package.json': JSON.stringify({ private: true, dependencies }), '.npmrc': 'legacy-peer-deps=true' }))
  const tools = { tree, ...readPackages(tree, '') }
  const onProgress = () => progress.onProgress?.(`Installing ${Object.keys(packages).join(', ')}`)
  return (await install(tools, await provideInstaller(sandbox, tools, progress), { signal: progress.signal, onProgress })).dir
}

/** The repository's package manager, at its pinned version. */
export async function provideInstaller(sandbox: Sandbox, packages: Packages, progress: Progress): Promise<Installer> {
  const manager = managerFor(packages)
  if (!manager.tool) return { ...manager, sandbox, mounts: [], path: [] }
  const host = await provideTools(sandbox, manager.tool, progress)
  return { ...manager, sandbox, mounts: [{ host, guest: guestManager }], path: [`${guestManager}/node_modules/.bin`] }
}
