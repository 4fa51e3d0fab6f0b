import { UserError } from '../../core/errors.ts'
import { guestNode } from '../../sandbox/runtime.ts'
import { type Box, guestRoot } from '../../sandbox/types.ts'
import { describeFailure } from '../commands.ts'
import { scriptMs } from '../limits.ts'
import { inDir } from '../manifest.ts'
import { upFrom } from '../packages.ts'

export interface Script {
  /** What messages call it. */
  title: string
  dir: string
  command: string
  env?: Record<string, string>
}

/** With Node's own headers, node-gyp downloads nothing. Optimising SQLite would take longer than any check that uses it. */
const nativeBuilds = { npm_config_nodedir: guestNode, CPATH: `${guestNode}/include`, CFLAGS: '-O0', CXXFLAGS: '-O0', JOBS: 'max' }
const nodeGyp = `${guestNode}/lib/node_modules/npm/node_modules/@npmcli/run-script/lib/node-gyp-bin`
const nodeGypMain = `${guestNode}/lib/node_modules/npm/node_modules/node-gyp/bin/node-gyp.js`

export const binFolders = (dir: string): string[] => upFrom(dir).map((folder) => inDir(guestRoot, inDir(folder, 'node_modules/.bin')))

/** What a package manager tells the scripts that it runs. */
export function lifecycleEnv(event: string, dir: string, { name = '', version = '' }: { name?: string; version?: string }): Record<string, string> {
  return { npm_lifecycle_event: event, npm_package_name: name, npm_package_version: version, npm_package_json: inDir(guestRoot, inDir(dir, 'package.json')) }
}

/** Runs a script as a package manager would, and says what went wrong, if anything did. */
export async function runScript(box: Box, { title, dir, command, env }: Script, signal?: AbortSignal): Promise<string | undefined> {
  const tools = { ...nativeBuilds, npm_config_node_gyp: nodeGypMain, PATH: [...binFolders(dir), nodeGyp].join(':') }
  const result = await box.exec(['sh', '-c', command], { cwd: dir || '.', env: { ...tools, ...env }, timeoutMs: scriptMs, signal })
  // A script that was cut short says nothing about the next try, so its result must not reach a cache.
  if (result.code === null || result.code === 137) throw new UserError('set-up', describeFailure(title, result))
  return result.code === 0 ? undefined : describeFailure(title, result)
}
