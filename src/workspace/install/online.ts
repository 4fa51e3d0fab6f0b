import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { cacheDir } from '../../core/home.ts'
import type { Change } from '../../core/tree.ts'
import { fetchedBy } from '../../sandbox/guarantees.ts'
import { type Box, guestRoot } from '../../sandbox/types.ts'
import { claim } from '../../core/cache.ts'
import { shell, withBox } from '../commands.ts'
import { createFile } from '../files.ts'
import { userAccess } from './settings.ts'
import { guestDownloads, type Installer } from './types.ts'

/** Variables outrank the .npmrc inside a git dependency, whose `prepare` script some managers run in spite of `ignore-scripts`. */
const noScripts = { npm_config_ignore_scripts: 'true', npm_config_script_shell: 'true', npm_config_git: 'git', GIT_TERMINAL_PROMPT: '0' }

/** The only box with the network and the user's tokens. It holds `inputs` and no other file of the repository, and writes into `dir`. */
export function withOnlineBox<T>(installer: Installer, inputs: Change[], dir: string, use: (box: Box) => Promise<T>): Promise<T> {
  for (const { path, content, mode } of inputs) createFile(join(dir, path), content!, mode)
  const downloads = cacheDir('downloads', [Object.keys(installer.tool ?? { npm: '' }).join().replace(/\W/g, ''), ...fetchedBy(installer.sandbox)].join('-'))
  claim(downloads)
  mkdirSync(downloads, { recursive: true })
  const access = userAccess()
  const opening = installer.sandbox.open({
    layers: [],
    network: true,
    mounts: [...installer.mounts, { host: dir, guest: guestRoot, writable: true }, { host: downloads, guest: guestDownloads, writable: true, shared: true }],
    env: { CI: '1', PATH: installer.path.join(':'), npm_config_update_notifier: 'false', ...access.env, ...noScripts, ...installer.env, ...installer.installEnv },
  })
  return withBox(opening, async (box) => {
    // Through stdin into the box's own home, so that no token is ever in a command line, or outlasts the box.
    await Promise.all(Object.entries(access.files).map(([name, text]) => shell(box, `cat > ~/${name}`, text)))
    return use(box)
  })
}
