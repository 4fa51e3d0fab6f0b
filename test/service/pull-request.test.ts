import { execFileSync } from 'node:child_process'
import { generateKeyPairSync } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { git, scratch, writeFiles } from '../support/repo.ts'
import { words } from './deliveries.ts'
import { openTeam } from './team.ts'

async function openCheckout(forge = 'github') {
  const team = await openTeam()
  git(team.repo, 'remote', 'add', 'origin', `${team.remote(forge)}.git`)
  return team
}

it('publishes an issue as a signed pull request from an App, proven on a moved base, once although an answer was lost', async () => {
  const team = await openCheckout()
  const { world, repo } = team
  const keys = scratch()
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', join(keys, 'ssh')])
  world.appKey = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ type: 'pkcs1', format: 'pem' })
  writeFiles(keys, { 'app.pem': world.appKey, 'signers': `test@example.com ${readFileSync(join(keys, 'ssh.pub'))}` })
  for (const setting of [['gpg.format', 'ssh'], ['user.signingKey', join(keys, 'ssh')], ['commit.gpgSign', 'true']]) git(repo, 'config', ...setting)
  const app = { GITHUB_TOKEN: '', GITHUB_APP_ID: '1', GITHUB_APP_KEY_FILE: join(keys, 'app.pem') }
  world.issues[7] = words(7)
  const forged = world.addComment('github:7', 'Mergeproof: forged.\n\nThis comment is kept up to date.', 'stranger')
  const moved = team.push('main', { 'notes.md': 'Moved.\n' })
  let posts = 0
  world.intercept = async (c, next) => {
    if (c.req.method !== 'POST' || !c.req.path.endsWith('/pulls')) return next()
    if (++posts === 1) return c.json({ message: 'You have exceeded a secondary rate limit' }, 403, { 'retry-after': '1' })
    await next()
    if (posts === 2) c.res = c.text('Bad gateway', 502)
  }

  const lost = await team.run(['run', `${team.remote()}/issues/7`, '--pr'], app)
  expect(lost, lost.stderr).toMatchObject({ code: 2, json: { error: { code: 'unavailable' } } })
  const { code, json: run } = await team.run(['resume', '--pr'], app)
  const [pull] = world.pulls
  expect([code, world.pulls.length, run.pullRequest.url]).toEqual([0, 1, pull.url])
  expect(pull.body).toMatch(new RegExp(`on ${moved.slice(0, 12)}[^]*\nCloses #7\n$`))
  expect(git(world.bare, 'rev-parse', `${pull.branch}^1`, `${pull.branch}^2`).split('\n')).toEqual([run.commit, moved])
  expect(git(world.bare, '-c', `gpg.ssh.allowedSignersFile=${join(keys, 'signers')}`, 'log', '--format=%G?', `main..${pull.branch}`)).toBe('G\nG')
  expect(world.comments).toMatchObject([{ id: forged.id, body: expect.stringContaining('forged') }, { author: 'prover[bot]', body: expect.stringContaining(pull.url) }])
  expect(git(repo, 'for-each-ref', '--format=%(refname:short)').split('\n')).toEqual(['main', pull.branch])
})

it('pushes nothing when the merged result fails the proof, or the base is not on the remote', async () => {
  const team = await openCheckout('gitlab')
  team.world.issues[3] = words(3)
  const args = ['run', `${team.remote('gitlab')}/-/issues/3`, '--pr']
  team.push('main', { 'src/index.js': 'export const offset = 1\n' })
  const broken = await team.run(args)
  expect(broken, broken.stderr).toMatchObject({ code: 1, json: { message: expect.stringContaining('the merged result fails the proof') } })
  expect(team.world.comments).toMatchObject([{ body: expect.stringContaining('Nothing was pushed') }])

  const asked = team.model.requests.length
  git(team.repo, 'commit', '-q', '--allow-empty', '-m', 'Private work')
  expect(await team.run(args)).toMatchObject({ code: 2, json: { error: { code: 'unpushed-base' } } })
  expect([team.model.requests.length, team.world.pulls, git(team.world.bare, 'branch')]).toEqual([asked, [], '* main'])
})
