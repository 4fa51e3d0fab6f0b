import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { cli } from '../support/cli.ts'
import { git } from '../support/repo.ts'
import { expectPictures } from '../web/support.ts'

it('ships the demo from its recorded replies, with a migration, proofs and pictures', async () => {
  const { code, json: run, stderr } = await cli(['demo', '--json'])

  expect(run, stderr).toMatchObject({ status: 'shipped', draft: [expect.stringMatching(/authorisation/)] })
  expect(code).toBe(0)
  expect(stderr).toContain('replies are recorded')
  expect(git(run.repo, 'diff', '--name-only', 'main', run.branch)).toMatch(/server\/database\/migrations\/0001_\w+\.sql/)
  const body = readFileSync(run.report, 'utf8')
  for (const id of [1, 2, 3, 4, 5, 6]) expect(body).toMatch(new RegExp(`C${id} \\|.*fails on the base, passes now`))
  expect(readdirSync(join(run.report, '../screenshots'))).toContainEqual(expect.stringMatching(/permissions-after\.png$/))
  await expectPictures(run.id, 'After: /orgs/acme/settings/permissions')
})
