import { execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { addDependencies } from '../../src/workspace/dependencies.ts'
import { scratch, writeFiles } from '../support/repo.ts'
import { testManagers } from './managers.ts'
import { asFiles, installed } from './support.ts'

testManagers('npm', 'pnpm@10.24.0')

test("a tool that we start finds the indirect dependencies that pnpm's own commands would", async () => {
  const { sh } = await installed({ 'package.json': { packageManager: 'pnpm@10.24.0', dependencies: { debug: '2.6.9' } } })
  expect(await sh(`node -p "require('ms/package.json').version"`)).toBe('2.0.0')
})

/** A registry that holds `private-package`, and notes each request's token. The user's .npmrc has a token for it. */
async function privateRegistry(files) {
  const dir = scratch()
  writeFiles(join(dir, 'package'), asFiles(files))
  const tarball = execFileSync('tar', ['-czf', '-', 'package'], { cwd: dir })
  const requests: string[] = []
  const server = createServer(({ url, headers }, response) => {
    requests.push(`${url} ${headers.authorization}`)
    const version = { name: 'private-package', version: '1.0.0', dist: { tarball: `http://${headers.host}/package.tgz` } }
    if (url === '/package.tgz') response.end(tarball)
    else if (url === '/private-package') response.end(JSON.stringify({ name: version.name, 'dist-tags': { latest: '1.0.0' }, versions: { '1.0.0': version } }))
    else response.writeHead(404).end('{}')
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  const address = `//127.0.0.1:${(server.address() as AddressInfo).port}/`
  writeFiles(dir, { npmrc: `registry=http:${address}\n${address}:_authToken=\${TEST_TOKEN}\n` })
  for (const [name, value] of Object.entries({ npm_config_userconfig: join(dir, 'npmrc'), npm_config_registry: `http:${address}`, TEST_TOKEN: 'the-token' })) vi.stubEnv(name, value)
  onTestFinished(() => {
    vi.unstubAllEnvs()
    server.close()
  })
  return { url: `http:${address}`, requests }
}

test("the user's token fetches a package, whose scripts then run with no network and no token", async () => {
  const script = 'node -e "fetch(require(\'/repo/package.json\').version.replace(/.*\\./, \'http://127.0.0.1:\')).then(() => \'online\', () => \'offline\').then(console.log)" > seen; cat ~/.npmrc >> seen; env >> seen'
  const { url, requests } = await privateRegistry({ 'package.json': { name: 'private-package', version: '1.0.0', scripts: { postinstall: script } } })
  // The name keeps this install out of the cache, and the version tells the script our port.
  const { sh } = await installed({ 'package.json': { name: randomUUID(), version: `1.0.${new URL(url).port}`, dependencies: { 'private-package': '1' } } })
  expect(new Set(requests)).toEqual(new Set(['/private-package Bearer the-token', '/package.tgz Bearer the-token']))
  const seen = await sh('cat node_modules/private-package/seen')
  expect(seen).toMatch(/^offline/)
  expect(seen).not.toContain('the-token')
})

test('a package that does not exist fails the install by name', async () => {
  await privateRegistry({ 'package.json': {} })
  await expect(installed({ 'package.json': { dependencies: { missing: '1' } } })).rejects.toThrow(/Installing with npm exited[^]*missing/)
})

test('an outdated lockfile and a failing script are warnings, and local packages are installed', async () => {
  const { environment, sh } = await installed({
    'package.json': { scripts: { prepare: 'echo no hooks here; exit 3' }, dependencies: { local: 'file:vendor/local' } },
    'package-lock.json': { lockfileVersion: 3, packages: { '': {} } },
    'vendor/local/package.json': { name: 'local', version: '1.0.0' },
    'vendor/local/index.js': "console.log('local')",
  })
  expect(environment.warnings).toEqual([expect.stringContaining('does not match the manifests'), expect.stringMatching(/prepare script.*exited with 3:\nno hooks here/)])
  expect(await sh(`node -e "require('local')"; touch node_modules/x`)).toMatch(/^local\n.*Read-only/)
})

test("set-up steps see the config's variables, their files reach every box, and a failure stops the job", async () => {
  const { sh } = await installed({ 'package.json': {}, 'mergeproof.yaml': 'env: { WHO: you }\nsetup: [echo hello $WHO > made.txt]' })
  expect(await sh('cat made.txt')).toBe('hello you')
  await expect(installed({ 'package.json': {}, 'mergeproof.yaml': 'setup: [exit 4]' })).rejects.toThrow('`exit 4` of mergeproof.yaml exited with 4')
})

test('a package manager from a URL is refused, and so is a dependency that is not a registry package', async () => {
  await expect(installed({ 'package.json': { packageManager: 'pnpm@https://example.com/pnpm.tgz' } })).rejects.toThrow('Pin a published version')
  const app = await installed({ 'package.json': {} })
  for (const wanted of [{ name: '--global' }, { name: 'a.tgz' }, { name: 'a', range: 'github:a/b' }, { name: 'a', range: 'npm:b' }]) {
    await expect(addDependencies({ ...app, packages: [wanted] })).rejects.toThrow('is not a registry package')
  }
})
