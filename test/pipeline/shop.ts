import { cli, startCli } from '../support/cli.ts'
import { startModelServer } from '../support/model-server.ts'
import { createRepo, git } from '../support/repo.ts'

export const ticket = `# Coupons

- [ ] A percent coupon lowers the total
- [ ] A total of zero is labelled Free
`

export const create = (path, text) => `FILE: ${path}\n<<<<<<< SEARCH\n=======\n${text}\n>>>>>>> REPLACE\n`
export const patch = (path, search, replace) => `FILE: ${path}\n<<<<<<< SEARCH\n${search}\n=======\n${replace}\n>>>>>>> REPLACE\n`

export const plan = {
  title: 'Add coupons',
  kind: 'feature',
  summary: 'A coupon takes a percentage off.',
  criteria: [{ id: 'C1', proof: 'unit' }, { id: 'C2', proof: 'unit' }],
  names: ['discount(cents: number, coupon: Coupon): number', 'banner(cents: number): string'],
  contract: [{ path: 'src/coupon.ts', exports: ['Coupon'], purpose: 'A percentage.' }],
  targets: [
    { path: 'src/discount.ts', action: 'create', owner: 'backend', purpose: 'Apply a coupon.', exports: ['discount'] },
    { path: 'src/label.ts', action: 'patch', owner: 'frontend', purpose: 'Label zero.', exports: ['banner'] },
  ],
}

export const discountCode = (formula) =>
  create('src/discount.ts', `import type { Coupon } from './coupon'

export function discount(cents: number, coupon: Coupon): number {
  const backendMarker = ${formula}
  return backendMarker
}`)

export const rightFormula = 'cents - (cents * coupon.percent) / 100'

export const blindTests = ({ discounted = 900 } = {}) =>
  create('test/coupon.test.ts', `import { expect, it } from 'vitest'
import { discount } from '../src/discount'
import { banner } from '../src/label'

it('[C1] takes a percentage off', () => {
  const testerMarker = { percent: 10 }
  expect(discount(1000, testerMarker)).toBe(${discounted})
})

it('[C2] labels zero as free', () => {
  expect(banner(0)).toBe('Free')
})`)

const sound = {
  planner: JSON.stringify({ plan }),
  contract: create('src/coupon.ts', 'export interface Coupon {\n  percent: number\n}'),
  backend: discountCode(rightFormula),
  frontend: patch('src/label.ts', 'export function label(', `export const banner = (frontendMarker: number): string => (frontendMarker === 0 ? 'Free' : label(frontendMarker))

export function label(`),
  tester: blindTests(),
}

const openings = {
  planner: 'You plan',
  contract: 'You write the contract',
  backend: 'You implement the backend',
  frontend: 'You implement the frontend',
  tester: 'You write the proofs',
  repairer: 'A change failed',
  arbiter: 'An implementer disputes',
}

/**
 * The shop fixture and a scripted model server. Each role answers soundly unless `script` has its replies:
 * a list with one for each call, whose last one repeats. A function is called for its reply.
 */
export async function openShop(script = {}, { files = {} } = {}) {
  const repo = createRepo({ from: 'test/fixtures/shop', files })
  const prompts = Object.fromEntries(Object.keys(openings).map((role) => [role, []]))
  const server = await startModelServer(async ({ system, prompt }) => {
    const role = Object.keys(openings).find((name) => system.startsWith(openings[name]))
    const replies = script[role] ?? [sound[role]]
    const reply = replies[Math.min(prompts[role].push(prompt), replies.length) - 1]
    return (typeof reply === 'function' ? await reply() : reply) ?? sound[role]
  })
  const model = ['--model', 'local/scripted', '--base-url', server.url, '--price', '2,10']
  const start = (...args) => startCli(['run', '-', '--repo', repo, '--json', ...model, ...args], { input: ticket })
  return {
    repo,
    prompts,
    server,
    model,
    start,
    run: (...args) => start(...args).done,
    command: (...args) => cli([...args, '--repo', repo, '--json']),
    branches: () => git(repo, 'branch', '--list', 'mergeproof/*'),
  }
}
