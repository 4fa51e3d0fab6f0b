import { expect, it, onTestFinished } from 'vitest'
import { serveLocally } from '../../src/server/local.ts'

it("gives the token once to the address on a browser's command line", async () => {
  const { url, entrance, close } = await serveLocally({ repositories: [] }, { port: 0, onError: console.error })
  onTestFinished(close)
  const enter = async (address) => (await fetch(address, { redirect: 'manual' })).headers.get('location')
  expect([await enter(`${entrance}x`), await enter(entrance), await enter(entrance)]).toEqual(['/', `/${new URL(url).hash}`, '/'])
})
