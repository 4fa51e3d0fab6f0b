import { execFile, execFileSync } from 'node:child_process'
import { chmodSync, cpSync, mkdirSync, readFileSync, symlinkSync, utimesSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { projectRoot, scratch, writeFiles } from '../support/repo.ts'

const manifest = (dependencies) => JSON.stringify({ name: 'app', type: 'module', dependencies })
const npm = (cwd, ...args) => execFileSync('npm', [...args, '--offline', '--no-audit'], { cwd, encoding: 'utf8', stdio: 'pipe' })

/** The real scripts around a tiny program that echoes its arguments, folder and input. Its dependencies are local folders. */
function checkout() {
  const root = join(scratch(), "it's a checkout")
  cpSync(join(projectRoot, 'scripts'), join(root, 'scripts'), { recursive: true })
  writeFiles(root, {
    'package.json': manifest({ one: 'file:one' }),
    'one/package.json': '{"name":"one","version":"1.0.0"}',
    'one/index.js': '',
    'two/package.json': '{"name":"two","version":"1.0.0"}',
    'src/cli/main.ts': `import 'one'; import fs from 'node:fs'
      console.log(JSON.stringify([process.argv.slice(2), process.cwd(), fs.readFileSync(0, 'utf8')]))`,
  })
  npm(root, 'install', '--package-lock-only')
  return root
}

/** A PATH with the basic tools, the given programs, and nothing else. */
function pathWith(programs) {
  const bin = scratch()
  for (const tool of 'sh env id ln rm rmdir mkdir readlink sleep sed tr grep'.split(' ')) {
    symlinkSync(execFileSync('sh', ['-c', `command -v ${tool}`], { encoding: 'utf8' }).trim(), join(bin, tool))
  }
  for (const [name, script] of Object.entries(programs)) {
    writeFiles(bin, { [name]: `#!/bin/sh\n${script}\n` })
    chmodSync(join(bin, name), 0o755)
  }
  return bin
}

function launch(launcher, args, { cwd = '/', env = {}, input = '' } = {}) {
  return new Promise((resolve) => {
    const options = { cwd, env: { ...process.env, npm_config_offline: 'true', ...env } }
    const child = execFile(launcher, args, options, (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr }))
    child.stdin.on('error', () => {}).end(input)
  })
}

test('first uses at once, after a killed one, install once and leave arguments, folder, stdin and stdout to the command', async () => {
  const [root, cwd] = [checkout(), scratch()]
  mkdirSync(join(root, '.tools'))
  symlinkSync(execFileSync('sh', ['-c', 'echo $$'], { encoding: 'utf8' }).trim(), join(root, '.tools/lock'))
  symlinkSync(join(root, 'scripts/mergeproof'), join(cwd, 'absolute'))
  symlinkSync('absolute', join(cwd, 'relative'))
  const results = await Promise.all([1, 2, 3].map(() => launch('./relative', ['apply', 'a b', '*', ''], { cwd, input: 'ticket' })))
  for (const { stdout } of results) expect(JSON.parse(stdout)).toEqual([['apply', 'a b', '*', ''], cwd, 'ticket'])
  expect(results.filter(({ stderr }) => stderr.includes('Installing dependencies'))).toHaveLength(1)
})

test('dependencies are installed again only when they differ from the lockfile', async () => {
  const root = checkout()
  const installs = async () => (await launch(join(root, 'scripts/mergeproof'), [])).stderr.includes('Installing')
  npm(root, 'ci')
  expect(await installs()).toBe(false)
  writeFiles(root, { 'package.json': manifest({ one: 'file:one', two: 'file:two' }) })
  npm(root, 'install', '--package-lock-only')
  expect([await installs(), await installs()]).toEqual([true, false])
})

test('a Node from conda starts from a snapshot, and never from one that is older than it is', async () => {
  const root = checkout()
  npm(root, 'ci')
  writeFiles(root, { 'src/cli/main.ts': 'console.log(...process.execArgv)', '.tools/node/start.blob': "another version's", '.tools/node/conda-meta/history': '' })
  utimesSync(join(root, '.tools/node/start.blob'), 1, 1)
  utimesSync(join(root, '.tools/node/conda-meta'), 2, 2)
  mkdirSync(join(root, '.tools/node/bin'))
  symlinkSync(process.execPath, join(root, '.tools/node/bin/node'))
  expect(await launch(join(root, 'scripts/mergeproof'), [])).toEqual({ code: 0, stdout: `--snapshot-blob=${root}/.tools/node/start.blob\n`, stderr: '' })
})

test.each(['v20.20.2', 'v24.9.0', 'nonsense'])('with Node %s and no conda, it says what to run', async (version) => {
  const env = { PATH: pathWith({ node: `echo ${version}` }) }
  const { code, stdout, stderr } = await launch(join(checkout(), 'scripts/mergeproof'), ['runs', '--json'], { env })
  expect(code).toBe(2)
  expect(stderr).toMatch(/micromamba create -y -p '.*it'\\''s a checkout\/\.tools\/node'/)
  expect(JSON.parse(stdout)).toMatchObject({ ok: false, error: { code: 'set-up' } })
})

test('programs are installed only for a command that needs them, and only if that is allowed', async () => {
  const root = checkout()
  npm(root, 'ci')
  const log = join(scratch(), 'log')
  const PATH = pathWith({ node: `exec '${process.execPath}' "$@"`, git: '', chromium: '', true: '', sudo: 'shift; "$@"', 'apt-get': `echo "$*" >> '${log}'` })
  const run = (args, env = {}) => launch(join(root, 'scripts/mergeproof'), args, { env: { PATH, MERGEPROOF_NO_APT: '', ...env } })
  expect([(await run(['apply'])).stderr, (await run(['verify', '--help'])).stderr]).toEqual(['', ''])
  expect(await run(['verify'], { MERGEPROOF_NO_APT: '1' })).toMatchObject({ code: 0, stderr: expect.stringMatching(/apt-get install .* bubblewrap\n$/) })
  expect(() => readFileSync(log)).toThrow('ENOENT')
  await run(['verify'])
  expect(readFileSync(log, 'utf8')).toMatch(/update\n.* install .* bubblewrap\n$/)
})

test('a packed copy runs under node_modules, and so does its code in a sandbox', async () => {
  const dir = scratch()
  const [{ filename }] = Object.values(JSON.parse(npm(projectRoot, 'pack', '--json', '--pack-destination', dir)))
  const root = join(dir, 'node_modules/mergeproof')
  mkdirSync(root, { recursive: true })
  execFileSync('tar', ['-xzf', join(dir, filename), '--strip-components=1', '-C', root])
  // Hoisted, as npm leaves them in a project. These are the ones that the launcher, the sandbox and the parser load.
  for (const name of ['oxc-parser', '@oxc-parser', 'oxc-resolver', '@oxc-resolver', 'zod']) {
    cpSync(join(projectRoot, 'node_modules', name), join(dirname(root), name), { recursive: true })
  }
  const env = { MERGEPROOF_HOME: join(dir, 'home') }
  expect(await launch(join(root, 'scripts/mergeproof'), ['--help'], { env })).toMatchObject({ code: 0, stdout: expect.stringContaining('demo'), stderr: '' })
  writeFiles(root, {
    'src/guest.ts': "import { parseSync } from 'oxc-parser'; console.log(typeof parseSync as string)",
    'src/cli/main.ts': `import { selectSandbox } from '../sandbox/select.ts'
      const box = await (await selectSandbox()).open({ layers: [] })
      console.log((await box.exec(['node', box.guestPath(import.meta.dirname + '/../guest.ts')])).stdout.trim())
      await box.close()`,
  })
  expect(await launch(join(root, 'scripts/mergeproof'), [], { env })).toEqual({ code: 0, stdout: 'function\n', stderr: '' })
})
