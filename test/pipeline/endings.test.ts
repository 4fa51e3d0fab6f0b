import { expect, it } from 'vitest'
import { cli } from '../support/cli.ts'
import { git } from '../support/repo.ts'
import { openShop, plan } from './shop.ts'

const never = () => new Promise(() => {})

it.each([
  ['429 for ever', { status: 429, headers: { 'retry-after': '0' } }, /429|rate/i],
  ['401', { status: 401 }, /401|key/i],
  ['prose', 'I would be glad to help with that.', /no usable plan.*JSON/],
  ['a reply that is cut off', { text: '{"plan": {"title": "Add', cutOff: true }, /cut off/i],
  ['half a response', { text: JSON.stringify({ plan }), half: true }, /connection|response|answer/i],
])('ends in a few calls, naming the cause, when the server answers with %s', async (_, answer, cause) => {
  const shop = await openShop({ planner: [answer] })
  const { code, json: run } = await shop.run()
  expect(run).toMatchObject({ status: 'escalated', reason: 'model', branch: null, message: expect.stringMatching(cause) })
  expect(code).toBe(1)
  expect(shop.server.requests.length).toBeLessThanOrEqual(5)
})

it('spends nothing when the first call could pass the cost cap', async () => {
  const shop = await openShop()
  const { json: run } = await shop.run('--max-cost', '0.001')
  expect(run).toMatchObject({ status: 'escalated', reason: 'budget', resumable: true, usage: { costUsd: 0 } })
  expect(shop.server.requests).toHaveLength(0)
})

it('escalates when a state outlasts its deadline', async () => {
  const shop = await openShop({ planner: [never] })
  expect((await shop.run('--deadline', 'map=1')).json).toMatchObject({ status: 'escalated', reason: 'deadline', state: 'map' })
})

it("rejects a vague ticket with the planner's questions, and an empty one without asking", async () => {
  const shop = await openShop({ planner: ['```json\n{"questions": ["Which coupons?"]}\n```'] })
  expect(await shop.run()).toMatchObject({ code: 2, json: { status: 'rejected', questions: ['Which coupons?'] } })
  const empty = await cli(['run', '-', '--repo', shop.repo, '--json', '--model', 'local/x', '--base-url', shop.server.url], { input: ' \n' })
  expect(empty).toMatchObject({ code: 2, json: { status: 'rejected' } })
  expect(shop.server.requests).toHaveLength(1)
})

it('tells the planner what is wrong with a plan, before anyone works from it', async () => {
  const bad = {
    ...plan,
    criteria: [{ id: 'C1', proof: 'scenario' }],
    targets: ['tsconfig.json', '../outside.ts'].map((path) => ({ path, action: 'patch', owner: 'backend', purpose: '' })),
    dependencies: [{ name: 'left-pad' }],
  }
  const shop = await openShop({ planner: [JSON.stringify({ look: ['total'] }), JSON.stringify({ plan: bad })] })
  const { json: run } = await shop.run()
  expect(run).toMatchObject({ status: 'escalated', reason: 'model' })
  expect(shop.prompts.planner[1]).toContain('You asked to see')
  for (const problem of ['C2 is missing', 'scenarios cannot be played', 'tsconfig.json is locked', 'outside.ts is not', 'does not name the package left-pad']) {
    expect(shop.prompts.planner[2]).toContain(problem)
  }
  expect(shop.prompts.contract).toHaveLength(0)
})

it('says how to get a model when none is set up', async () => {
  const shop = await openShop()
  const env = Object.fromEntries(Object.keys(process.env).filter((name) => /_API_KEY$|^MERGEPROOF_MODEL$/.test(name)).map((name) => [name, undefined]))
  const { code, stderr } = await cli(['run', 'Add coupons', '--repo', shop.repo], { env })
  expect(code).toBe(2)
  expect(stderr).toMatch(/--model/)
})

it('never takes over a branch that exists', async () => {
  const shop = await openShop()
  git(shop.repo, 'branch', 'mine')
  expect(await shop.run('--branch', 'mine')).toMatchObject({ code: 2, json: { error: { code: 'branch-exists' } } })
  git(shop.repo, 'branch', 'mergeproof')
  expect((await shop.run()).json.error.message).toContain('beside your branch mergeproof')
  expect(shop.server.requests).toHaveLength(0)
})

it.each(['Ctrl-C', 'cancel'])('ends as cancelled on %s', async (way) => {
  const asked = Promise.withResolvers()
  const shop = await openShop({ planner: [() => (asked.resolve(), never())] })
  const { child, done } = shop.start()
  await asked.promise
  const [{ id }] = (await shop.command('runs')).json
  expect((await shop.command('resume', id)).json.error.code).toBe('busy')
  if (way === 'cancel') await shop.command('cancel', id)
  else child.kill('SIGINT')
  expect(await done).toMatchObject({ code: 1, json: { status: 'cancelled', branch: null } })
})
