import { setTimeout } from 'node:timers/promises'
import { expect } from 'vitest'
import { auditRun } from '../../src/pipeline/audit.ts'
import { openRedisStore } from '../../src/store/redis.ts'
import { git } from '../support/repo.ts'
import { labelled } from './deliveries.ts'
import { openTeam } from './team.ts'

/** Park and Miller's generator, so that a seed names the same moments. */
const randomFrom = (seed) => () => (seed = (seed * 16_807) % 2_147_483_647) / 2_147_483_647

/**
 * Sends `tickets` to three workers, each with its own state folder and clone. At `kills` random steps of the runs, the worker
 * that took the step is killed, and so is one in the act of opening a pull request. Redis is killed at `restarts` other steps.
 */
export async function runChaos({ tickets, kills, restarts, seed }) {
  const team = await openTeam({ redis: true })
  const { world, logs } = team
  const random = randomFrom(seed)
  const homes = [team.newHome(), team.newHome(), team.newHome()]
  const [server, ...workers] = await Promise.all([team.serve({ dailyUsd: 1000, repositories: [{ url: team.remote() }] }), ...homes.map((home) => team.worker([], home))])
  const done = { kills: 0, restarts: 0 }

  async function kill(pid) {
    const index = workers.findIndex(({ child }) => child.pid === pid)
    if (index === -1 || workers[index].child.killed) return
    await workers[index].stop('SIGKILL')
    done.kills++
    // Redis may be down just now.
    for (let fresh; !fresh; ) workers[index] = (fresh = await team.worker([], homes[index]).catch(() => {})) ?? workers[index]
  }
  const striking = []
  world.intercept = async (c, next) => {
    await next()
    if (c.req.method !== 'POST' || !c.req.path.endsWith('/pulls') || c.res.status !== 201 || (world.pulls.length > 1 && random() > 0.03)) return
    const { pid } = logs.findLast(({ event, id }) => event === 'transition' && world.pulls.at(-1).body.includes(id))
    striking.push(kill(pid))
  }

  const ids = []
  for (let number = 1; number <= tickets; number++) ids.push((await server.send(labelled.github(number))).id)
  const steps = () => logs.filter(({ event }) => event === 'transition')
  const stepsInARun = 6
  const faults = [...Array(kills).fill('kill'), ...Array(restarts).fill('restart')].map((kind) => ({ kind, at: 1 + Math.floor(random() * tickets * stepsInARun) }))
  for (const { kind, at } of faults.sort((one, other) => one.at - other.at)) {
    while (steps().length < at && logs.filter(({ event }) => event === 'ended').length < tickets) await setTimeout(20)
    await setTimeout(random() * 200)
    if (kind === 'kill') striking.push(kill(steps().at(-1).pid))
    else await team.redis.kill().then(team.redis.start).then(() => done.restarts++)
  }
  await server.idle(3_600_000)
  await Promise.all(striking)

  const outcomes = await Promise.all(ids.map(server.job))
  expect(outcomes.filter(({ status }) => status !== 'shipped')).toEqual([])
  expect((await server.runs()).map(({ id }) => id).sort()).toEqual(ids.toSorted())
  expect(await server.metrics()).toContain(`mergeproof_jobs_ended_total{repository="acme/shop",status="shipped"} ${tickets}\n`)
  expect(world.pulls).toHaveLength(tickets)
  expect(git(world.bare, 'rev-list', '--count', '--branches', '^main')).toBe(String(tickets))
  const store = await openRedisStore(team.redis.url)
  for (const [index, id] of ids.entries()) {
    const pull = world.pulls.find(({ title }) => title === `Export value${index + 1}`)
    expect(world.commentsOn(`github:${index + 1}`).map(({ body }) => body)).toEqual([expect.stringContaining(`<${pull.url}>`)])
    expect((await auditRun(store, id)).checks.filter(({ name, ok }) => !ok && name !== 'commit')).toEqual([])
  }
  await store.close()
  return { ...done, modelCalls: team.model.requests.length }
}
