import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { startCli } from '../support/cli.ts'
import { git } from '../support/repo.ts'
import { discountCode, openShop, patch, rightFormula } from './shop.ts'

const wrongFormula = 'cents - coupon.percent'

/** Kills the process as soon as it prints `line`. */
async function killAt({ child, done }, line) {
  let printed = ''
  child.stderr.on('data', (chunk) => {
    if ((printed += chunk).match(line)) child.kill('SIGKILL')
  })
  const { code, stderr } = await done
  expect(code, stderr).toBeNull()
}

it('finishes after kill -9 in every state, and asks again for no reply that it had received', async () => {
  const shop = await openShop({ backend: [discountCode(wrongFormula)], repairer: [patch('src/discount.ts', wrongFormula, rightFormula)] })
  const resume = () => startCli(['resume', '--repo', shop.repo, '--json'])
  const status = async () => (await shop.command('runs')).json[0]
  const moments = [/ingest: started/, /map: started/, /contract: [\d,]+ tokens/, /(\d+ tokens in[^]*){3}|synthesize: written/, /verify: started/, /repairer: [\d,]+ tokens/, /package: started/]

  const killedIn = []
  for (const [index, moment] of moments.entries()) {
    await killAt(index === 0 ? shop.start() : resume(), moment)
    const { status: now, state } = await status()
    expect(now).toBe('interrupted')
    killedIn.push(state)
  }
  const { json: run, stderr } = await resume().done

  expect(run, stderr).toMatchObject({ status: 'shipped', repairs: 1 })
  expect(killedIn).toEqual(expect.arrayContaining(['map', 'contract', 'verify', 'package']))
  for (const role of ['contract', 'backend', 'frontend', 'tester', 'repairer']) expect(shop.prompts[role], role).toHaveLength(1)
  expect(git(shop.repo, 'rev-list', '--count', `main..${run.branch}`)).toBe('1')
  expect((await shop.command('audit', run.id)).json.ok).toBe(true)
  expect((await resume().done).json).toMatchObject({ status: 'shipped', commit: run.commit })
})

it('goes on from where it halted, once the cap is raised or the server mended', async () => {
  const shop = await openShop({ tester: [{ status: 401 }, undefined] })
  expect((await shop.run('--max-cost', '0.001')).json.reason).toBe('budget')
  expect((await shop.command('resume', '--max-cost', '1')).json).toMatchObject({ reason: 'model', state: 'synthesize' })
  const { json: run, stderr } = await shop.command('resume')
  expect(run, stderr).toMatchObject({ status: 'shipped', repairs: 0 })
  expect(run.reason).toBeUndefined()
  expect([shop.prompts.planner.length, shop.prompts.contract.length, shop.prompts.tester.length]).toEqual([1, 1, 2])
  expect(existsSync(join(run.report, '../hand-over.md'))).toBe(false)
})
