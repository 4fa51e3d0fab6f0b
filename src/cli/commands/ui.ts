import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { messageOf, UserError } from '../../core/errors.ts'
import { withLocalStore } from '../../pipeline/journal.ts'
import { serveLocally } from '../../server/local.ts'
import { openLocalControl } from '../../service/local-control.ts'
import { locateRepository } from '../../workspace/locate.ts'
import { defineCommand } from '../command.ts'
import { modelSettings } from '../model-flags.ts'
import { limitSettings, runFlags } from '../run/flags.ts'
import { progress } from '../terminal.ts'

async function folderOf(repo: string): Promise<string> {
  const { root, prefix } = await locateRepository(repo)
  return join(root, prefix, '.')
}

/** With no browser, the printed address is enough. */
function openBrowser(url: string): void {
  const opener = process.env.BROWSER || (process.platform === 'darwin' ? 'open' : 'xdg-open')
  spawn(opener, [url], { stdio: 'ignore', detached: true }).on('error', () => {}).unref()
}

export default defineCommand({
  flags: {
    'repo': { type: 'string', multiple: true, value: 'DIR', help: 'A repository in which runs can be started; can be repeated (default: this one)' },
    'port': { type: 'string', default: '0', value: 'N', help: 'The port on loopback; 0 takes any free one' },
    'no-open': { type: 'boolean', help: 'Only print the address' },
    ...runFlags,
  },
  async run({ flags, signal }) {
    if (!/^\d+$/.test(flags.port) || Number(flags.port) > 65_535) throw new UserError('usage', `--port takes a number up to 65535, not "${flags.port}".`)
    const limits = limitSettings(flags)
    // History can be read from anywhere, so the working directory need not be a repository.
    const repositories = flags.repo ? await Promise.all(flags.repo.map(folderOf)) : await folderOf('.').then((folder) => [folder], () => [])
    const onError = (error: unknown) => progress(`mergeproof: ${messageOf(error)}`)
    await withLocalStore(async (store) => {
      const control = openLocalControl({ store, repositories, onError, settings: () => ({ ...limits, sandbox: flags.sandbox, models: modelSettings(flags) }) })
      const { url, entrance, close } = await serveLocally(control, { port: Number(flags.port), onError })
      console.log(flags.json ? JSON.stringify({ url }) : `The dashboard is at ${url}`)
      progress('Ctrl-C stops it, and cancels the runs that it started.')
      if (!flags['no-open'] && process.stdout.isTTY) openBrowser(entrance)
      if (!signal.aborted) await once(signal, 'abort')
      await close()
      await control.close()
    })
    return { exit: 0, json: undefined, text: '' }
  },
})
