import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { afterEach, expect, it, onTestFinished, vi } from 'vitest'
import { openGitRemote } from '../../src/workspace/remote.ts'
import { openRepository } from '../../src/workspace/repository.ts'
import { createRepo, git, scratch, writeFiles } from '../support/repo.ts'

afterEach(() => vi.unstubAllEnvs())

it("pushes a commit signed with GPG through the user's SSH command, and never over another commit", async () => {
  const [repo, dir] = [createRepo(), scratch()]
  git(dir, 'clone', '-q', '--bare', repo, 'shop.git')
  // In place of a connection, the command that git asks for runs here.
  writeFiles(dir, { 'ssh.sh': 'eval "git ${2#git-}"' })
  vi.stubEnv('GIT_SSH_COMMAND', `sh ${join(dir, 'ssh.sh')}`)
  vi.stubEnv('GNUPGHOME', dir)
  onTestFinished(() => execFileSync('gpgconf', ['--homedir', dir, '--kill', 'gpg-agent']))
  execFileSync('gpg', ['--batch', '--quiet', '--passphrase', '', '--quick-generate-key', 'Test <test@example.com>', 'ed25519'], { stdio: 'pipe' })
  git(repo, 'config', 'commit.gpgSign', 'true')

  const repository = await openRepository(repo)
  const remote = openGitRemote(repo, `git@forge.example:${join(dir, 'shop.git')}`, () => Promise.reject(new Error('SSH needs no token.')))
  const parent = await remote.fetchBranch(await remote.defaultBranch())
  const commit = (message) => repository.writeCommit({ parent, tree: git(repo, 'rev-parse', 'HEAD^{tree}'), message })
  const [first, rival] = [await commit('First'), await commit('Rival')]
  expect([await remote.push(first, 'topic'), await remote.push(first, 'topic'), await remote.push(rival, 'topic')]).toEqual([true, true, false])
  expect(git(join(dir, 'shop.git'), 'log', '-1', '--format=%H %G?', 'topic')).toBe(`${first} G`)
})
