import { execFile, execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { expect, it } from 'vitest'
import { openShop, patch, ticket } from '../pipeline/shop.ts'
import { projectRoot, scratch, writeFiles } from '../support/repo.ts'

const exec = promisify(execFile)

/** A project with the packed Mergeproof in its node_modules, beside the dependencies that a user gets and no others. */
function projectWithPackage() {
  const dir = scratch()
  const [{ filename }] = Object.values(JSON.parse(execFileSync('npm', ['pack', '--json', '--offline', '--pack-destination', dir], { cwd: projectRoot, stdio: 'pipe' })))
  mkdirSync(join(dir, 'node_modules/mergeproof'), { recursive: true })
  execFileSync('tar', ['-xzf', filename, '--strip-components=1', '-C', 'node_modules/mergeproof'], { cwd: dir })
  const { packages } = JSON.parse(readFileSync(join(projectRoot, 'package-lock.json'), 'utf8'))
  const shipped = Object.keys(packages).filter((path) => path.lastIndexOf('node_modules/') === 0 && !packages[path].dev && !packages[path].devOptional && existsSync(join(projectRoot, path)))
  for (const [folder, paths] of Map.groupBy(shipped, (path) => dirname(path))) {
    mkdirSync(join(dir, folder), { recursive: true })
    execFileSync('sh', ['-c', 'cp -Rlf "$@" 2>/dev/null || cp -Rf "$@"', 'cp', ...paths, join(dir, folder)], { cwd: projectRoot })
  }
  return dir
}

it('gives a project that installs it a typed library and a page that builds', async () => {
  const [dir, shop] = [projectWithPackage(), await openShop({ planner: [JSON.stringify({ questions: ['Which coupons?'] })] })]
  const edits = patch('src/label.ts', 'export function label(', '/** In dollars. */\nexport function label(')
  writeFiles(dir, {
    'ticket.md': ticket,
    'postcss.config.cjs': 'throw new Error("A config of the project was run.")',
    'use.mts': `import { apply, context, run, verify } from 'mergeproof'
      const repo = ${JSON.stringify(shop.repo)}
      const progress: string[] = []
      const { files } = await context({ repo, ticket: 'The label of a price is wrong' })
      const applied = await apply({ repo, edits: ${JSON.stringify(edits)} })
      const { ok, changed } = await verify({ repo, quick: true, onProgress: (line) => progress.push(line) })
      const ended = await run({ repo, ticket: { file: 'ticket.md' }, model: 'local/scripted', baseUrl: '${shop.server.url}', price: { input: 2, output: 10 } })
      const refused = await run({ repo, ticket: 'Anything', model: 'nonsense' }).catch((error) => error.code)
      // @ts-expect-error
      const _unused = () => apply({ repo })
      console.log(JSON.stringify({ best: files[0]?.path, applied: applied.ok, ok, changed, progress, ended, refused }))`,
  })
  await exec(join(projectRoot, 'node_modules/.bin/tsc'), ['--noEmit', '--strict', '--module', 'nodenext', 'use.mts'], { cwd: dir })
  const result = JSON.parse((await exec(process.execPath, ['use.mts'], { cwd: dir })).stdout)
  expect(result).toMatchObject({ best: 'src/label.ts', applied: true, ok: true, changed: ['src/label.ts'], refused: 'bad-model' })
  expect(result.progress).toContain('tests: passed')
  expect(result.ended).toMatchObject({ status: 'rejected', title: 'Coupons', questions: ['Which coupons?'], usage: { costUsd: expect.any(Number) } })

  const { stdout } = await exec(join(dir, 'node_modules/mergeproof/scripts/mergeproof'), ['show', result.ended.id, '--html', '--out', '-'], { cwd: dir, maxBuffer: 1e7 })
  expect(stdout).toMatch(/<style>.+Which coupons\?.+<script>.+The ticket needs answers first/s)
})
