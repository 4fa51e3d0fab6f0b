import { type ChildProcess, execFileSync, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { type AddressInfo, createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { cached } from '../../src/core/cache.ts'

const has = (program: string) => spawnSync('sh', ['-c', `command -v ${program}`]).status === 0

/** The machine's own Redis, or one from conda-forge or Debian. */
async function installRedis(): Promise<string> {
  if (has('redis-server')) return 'redis-server'
  // Debian's server is this program under another name. Its own package would also start a service.
  const debian = 'redis-check-rdb'
  if (has(debian)) return debian
  if (has('micromamba')) {
    const create = async (dir: string) => void execFileSync('micromamba', ['create', '-qy', '-p', join(dir, 'env'), '--override-channels', '-c', 'conda-forge', 'redis-server'])
    return join(await cached('test-tools', 'redis', create), 'env/bin/redis-server')
  }
  const apt = `${process.getuid?.() === 0 ? '' : 'sudo -n '}apt-get -qq -o DPkg::Lock::Timeout=300`
  execFileSync('sh', ['-c', `${apt} update; ${apt} install -y --no-install-recommends redis-tools`])
  return debian
}

async function freePort(): Promise<number> {
  const server = createServer()
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const { port } = server.address() as AddressInfo
  await once(server.close(), 'close')
  return port
}

/** A Redis of its own on loopback, set up as docs/deployment.md says. After `kill`, `start` brings it back with its data. */
export async function startRedis(settings: string[] = []) {
  const [program, port, dir] = [await installRedis(), await freePort(), mkdtempSync(join(tmpdir(), 'mergeproof-redis-'))]
  let child: ChildProcess
  async function start() {
    const args = ['--bind', '127.0.0.1', '--port', String(port), '--dir', dir, '--save', '', '--appendonly', 'yes', '--appendfsync', 'always', ...settings]
    child = spawn(program, args, { argv0: 'redis-server', stdio: ['ignore', 'pipe', 'inherit'] })
    const said: string[] = []
    await new Promise((resolve, reject) => {
      createInterface(child.stdout!).on('line', (line) => (line.includes('Ready to accept connections') ? resolve(line) : said.push(line)))
      child.on('close', () => reject(new Error(`Redis did not start:\n${said.join('\n')}`)))
    })
  }
  async function kill() {
    if (child.kill('SIGKILL')) await once(child, 'close')
  }
  await start()
  return { url: `redis://127.0.0.1:${port}`, start, kill, close: () => kill().then(() => rmSync(dir, { recursive: true, force: true })) }
}
