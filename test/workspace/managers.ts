import { expect, test } from 'vitest'
import { emptyTree, readText, toChanges, withChanges } from '../../src/core/tree.ts'
import { selectSandbox } from '../../src/sandbox/select.ts'
import { addDependencies } from '../../src/workspace/dependencies.ts'
import { withTempDir } from '../../src/workspace/files.ts'
import { installInputs } from '../../src/workspace/install/inputs.ts'
import { withOnlineBox } from '../../src/workspace/install/online.ts'
import { readPackages } from '../../src/workspace/packages.ts'
import { provideInstaller } from '../../src/workspace/tools.ts'
import { asFiles, installed } from './support.ts'

const lockfiles = { npm: 'package-lock.json', pnpm: 'pnpm-lock.yaml', yarn: 'yarn.lock', bun: 'bun.lock' }

function workspace(pinned, range) {
  const name = pinned.split('@')[0]
  const link = name === 'npm' || pinned.startsWith('yarn@1') ? '1.0.0' : 'workspace:*'
  return asFiles({
    'package.json': { name: 'top', private: true, workspaces: ['packages/*'], ...(pinned.includes('@') && { packageManager: pinned }) },
    ...(name === 'pnpm' && { 'pnpm-workspace.yaml': 'packages: [packages/*]\n' }),
    'mergeproof.yaml': 'root: packages/app',
    'packages/app/package.json': {
      name: 'app',
      version: '1.0.0',
      scripts: { postinstall: 'echo generated > made.txt', hello: 'node index.js' },
      dependencies: { lib: link, ms: range },
    },
    'packages/app/index.js': "console.log(require('lib'), require('ms/package.json').version)",
    'packages/lib/package.json': { name: 'lib', version: '1.0.0' },
    'packages/lib/index.js': "module.exports = 'base'",
  })
}

/** The manager's own lockfile, in which ^2.0.0 is held at 2.0.0 although 2.1 is out. */
async function oldLockfile(pinned, name) {
  const tree = withChanges(emptyTree, toChanges(workspace(pinned, '2.0.0')))
  const packages = { tree, ...readPackages(tree, '') }
  const installer = await provideInstaller(await selectSandbox(), packages, {})
  const text = await withTempDir((dir) =>
    withOnlineBox(installer, installInputs(packages, installer), dir, async (box) => {
      expect(await box.exec(installer.install(false))).toMatchObject({ code: 0 })
      return String(await box.read(name))
    }),
  )
  return text.replace(/(?<="ms": "|specifier: |^ +ms: "?(?:npm:)?|^"?ms@(?:npm:)?)2\.0\.0/gm, '^2.0.0')
}

/** One suite for every package manager. */
export function testManagers(...managers) {
  test.each(managers)('%s follows the lockfile, links to the changed workspace member, and adds a package', async (pinned) => {
    const [name] = pinned.split('@')
    const lockfile = lockfiles[name]
    const app = await installed({ ...workspace(pinned, '^2.0.0'), [lockfile]: await oldLockfile(pinned, lockfile) })
    expect(app.environment.warnings).toEqual([])
    const output = await app.sh(`cd packages/app; cat made.txt; ${name} run hello`, toChanges({ 'packages/lib/index.js': "module.exports = 'changed'" }))
    expect(output).toMatch(/^generated[^]*^changed 2\.0\.0$/m)

    const changes = await addDependencies({ ...app, packages: [{ name: 'isarray', range: '2.0.5' }] })
    expect(changes.map(({ path }) => path)).toEqual(['packages/app/package.json', lockfile])
    expect(JSON.parse(readText(withChanges(app.base, changes), 'packages/app/package.json') ?? '').scripts.hello).toBe('node index.js')
    expect((await app.environment.forChanges(changes)).warnings).toEqual([])
    expect(await app.sh(`cd packages/app; node -p "require('isarray')([])"; node index.js`, changes)).toBe('true\nbase 2.0.0')
  })
}
