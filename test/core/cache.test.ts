import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { expect, test, vi } from 'vitest'
import { cached } from '../../src/core/cache.ts'

/** A build that ends only when it is aborted. */
function startBuild(key) {
  const [control, began] = [new AbortController(), Promise.withResolvers()]
  const build = () => (began.resolve(), once(control.signal, 'abort').then(() => control.signal.throwIfAborted()))
  return { control, began: began.promise, done: cached('trees', key, build, control.signal) }
}

test("a caller that waits for another's build takes it over when that one is cancelled, and can itself leave at once", async () => {
  const [key, build] = [randomUUID(), vi.fn(async () => {})]
  const first = startBuild(key)
  await first.began
  const [leaving, staying] = [startBuild(key), cached('trees', key, build)]
  leaving.control.abort(new Error('left'))
  await expect(leaving.done).rejects.toThrow('left')
  expect(build).not.toHaveBeenCalled()
  first.control.abort(new Error('cancelled'))
  await expect(first.done).rejects.toThrow('cancelled')
  expect(await staying).toContain(key)
  expect(build).toHaveBeenCalledOnce()
})

test('a build that fails is tried once for all who wait', async () => {
  const [key, build] = [randomUUID(), vi.fn(() => Promise.reject(new Error('broken')))]
  expect(await Promise.allSettled([cached('trees', key, build), cached('trees', key, build)])).toMatchObject(Array(2).fill({ reason: { message: 'broken' } }))
  expect(build).toHaveBeenCalledOnce()
})
