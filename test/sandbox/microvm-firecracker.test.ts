import { existsSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Ajv } from 'ajv'
import { expect, onTestFinished, test, vi } from 'vitest'
import { parse } from 'yaml'
import { cacheDir } from '../../src/core/home.ts'
import { isRoot } from '../../src/sandbox/bubblewrap/host.ts'
import { firecracker } from '../../src/sandbox/microvm/firecracker.ts'
import { diskSlots } from '../../src/sandbox/microvm/limits.ts'
import { runtimeFiles } from '../../src/sandbox/runtime.ts'
import { folderOf } from './support.ts'

/** Stands in for both programs. It keeps what it is asked, refuses a file that is not in its folder, and echoes on its vsock. */
const standIn = (log) => `#!${process.execPath}
const [fs, http, net] = ['fs', 'http', 'net'].map(require)
const after = (flag) => process.argv[process.argv.indexOf(flag) + 1]
const note = (entry) => fs.appendFileSync(${JSON.stringify(log)}, JSON.stringify(entry) + '\\n')
if (process.argv.includes('--exec-file')) process.chdir([after('--chroot-base-dir'), 'firecracker', after('--id'), 'root'].join('/'))
note({ argv: process.argv.slice(1), dir: process.cwd() })
let refusals = 2
const vsock = net.createServer((socket) => socket.once('data', (line) => (refusals-- > 0 || String(line) !== 'CONNECT 52\\n' ? socket.end() : (socket.write('OK 1073741824\\n'), socket.pipe(socket)))))
http.createServer(async (request, response) => {
  const body = await require('stream/consumers').json(request)
  note({ method: request.method, path: request.url, body })
  if (request.url === '/snapshot/create') for (const name of [body.snapshot_path, body.mem_file_path]) fs.writeFileSync(name, '')
  const absent = [body.kernel_image_path, body.initrd_path, body.path_on_host, body.snapshot_path, body.mem_backend?.backend_path].find((name) => name && !fs.existsSync(name))
  if (absent || body.vcpu_count > 32) return response.writeHead(400).end('{"fault_message":"Invalid."}')
  if (['/actions', '/snapshot/load'].includes(request.url)) vsock.listen('vsock.sock')
  response.writeHead(204).end()
}).listen(after('--api-sock'))`

function setUp(programs) {
  const dir = folderOf({ kernel: 'not packed', initramfs: '', disk: '' })
  for (const name of programs) writeFileSync(join(dir, name), standIn(join(dir, 'log')), { mode: 0o755 })
  vi.stubEnv('PATH', dir)
  // Far longer than a socket's path may be.
  vi.stubEnv('MERGEPROOF_HOME', join(dir, 'home'.repeat(30)))
  onTestFinished(() => void vi.unstubAllEnvs())
  const plan = { accelerator: 'kvm', cpus: 2, memoryMb: 1024, disks: [join(dir, 'disk'), join(dir, 'disk')], snapshot: dir, initramfs: join(dir, 'initramfs'), image: { kernel: join(dir, 'kernel') } }
  return { plan, log: () => readFileSync(join(dir, 'log'), 'utf8').trim().split('\n').map((line) => JSON.parse(line)) }
}

async function bootSaveAndRestore(programs) {
  const { plan, log } = setUp(programs)
  const first = await firecracker.boot(plan)
  await first.channel
  await first.save()
  first.kill()
  const heated = await firecracker.restore({ ...plan, saving: true })
  await heated.channel
  await heated.save()
  heated.kill()
  expect(statSync(join(plan.snapshot, 'memory'))).toMatchObject({ uid: process.getuid(), mode: 0o100444 })
  const clone = await firecracker.restore(plan)
  const channel = await clone.channel
  channel.write('hello')
  await expect.poll(() => String(channel.read())).toBe('hello')
  clone.kill()
  await Promise.all([first.ended, heated.ended, clone.ended])
  const { starts, requests } = Object.groupBy(log(), (entry) => (entry.argv ? 'starts' : 'requests'))
  return { starts, requests }
}

test('a guest boots with read-only disks and no network, and its clone starts in a folder of its own, which goes with it', async () => {
  const { starts, requests } = await bootSaveAndRestore(['firecracker'])
  expect(requests.map(({ path }) => path)).toEqual(['/machine-config', '/boot-source', '/drives/disk_0', '/drives/disk_1', '/vsock', '/actions', '/vm', '/snapshot/create', '/snapshot/load', '/vm', '/snapshot/create', '/snapshot/load'])
  expect(requests.filter(({ path }) => path === '/snapshot/load').map(({ body }) => body.track_dirty_pages)).toEqual([true, undefined])
  expect(requests.filter(({ body }) => body.drive_id).map(({ body }) => body.is_read_only)).toEqual([true, true])
  expect(new Set(starts.map(({ dir }) => dir)).size).toBe(3)
  expect(starts.map(({ dir }) => [dir.startsWith(cacheDir('vm-runs')), existsSync(dir)])).toEqual(Array(3).fill([true, false]))
})

test('the jailer is used by root, and its absence is said', async () => {
  const { starts } = await bootSaveAndRestore(['firecracker', 'jailer'])
  expect(starts.map(({ argv }) => /jailer --id box --exec-file \S+ --uid 65521 --gid 65521 /.test(argv.join(' ')))).toEqual(Array(3).fill(isRoot()))
  expect(firecracker.notes()).toHaveLength(isRoot() ? 0 : 1)
})

test('saving follows no link that has appeared in the jail', async () => {
  const { plan, log } = setUp(['firecracker', 'jailer'])
  const other = join(plan.snapshot, 'other')
  for (const name of ['state', 'memory', 'other']) writeFileSync(join(plan.snapshot, name), '', { mode: 0o600 })
  const vm = await firecracker.restore({ ...plan, saving: true })
  await vm.channel
  rmSync(join(log()[0].dir, 'state'))
  symlinkSync(other, join(log()[0].dir, 'state'))
  await vm.save()
  vm.kill()
  await vm.ended
  expect([other, join(plan.snapshot, 'state')].map((file) => statSync(file).mode)).toEqual([0o100600, 0o100444])
})

test('a refused request is reported with its reason', async () => {
  const vm = await firecracker.boot({ ...setUp(['firecracker']).plan, cpus: 33 })
  await expect(vm.channel).rejects.toThrow('refused PUT /machine-config: {"fault_message":"Invalid."}')
  vm.kill()
  await vm.ended
})

test('a guest has no more devices than Firecracker 1.15 and later allow on x86', () => {
  expect(['system', 'vsock', ...runtimeFiles()].length + diskSlots).toBeLessThanOrEqual(17)
})

/** The path of src/firecracker/swagger/firecracker.yaml in a checkout of Firecracker. */
const description = process.env.FIRECRACKER_API

test.runIf(description)("every request agrees with Firecracker's API description", async () => {
  const { paths, definitions } = parse(readFileSync(description, 'utf8'))
  for (const definition of Object.values(definitions)) if (definition.properties) definition.additionalProperties = false
  const ajv = new Ajv({ strict: false, logger: false })
  for (const { method, path, body } of (await bootSaveAndRestore(['firecracker'])).requests) {
    const { parameters, responses } = paths[path.replace(/disk_\d+$/, '{drive_id}')][method.toLowerCase()]
    const { schema } = parameters.find((parameter) => parameter.in === 'body')
    expect(ajv.validate({ ...schema, definitions }, body) || ajv.errorsText(), path).toBe(true)
    expect(responses).toHaveProperty('204')
  }
})
