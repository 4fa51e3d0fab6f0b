import type { Box } from '../../sandbox/types.ts'
import { findChromium } from '../../toolchains/browser/chromium.ts'
import { connectDriver, sessionPathOf } from '../../toolchains/browser/client.ts'
import { compiledDir } from '../../toolchains/browser/places.ts'
import type { Driver } from '../../toolchains/browser/types.ts'
import { serveInPlace } from '../../toolchains/nuxt/dev-worker.ts'
import { perBox, type ResidentBox } from '../../toolchains/resident.ts'
import { guestPathOf } from '../../toolchains/workbench.ts'
import type { GateInput, Revision } from '../gate.ts'
import { changedFiles } from '../revision.ts'
import { maxDevServerFaults } from './limits.ts'

const driverIn = perBox<Promise<Driver>>()

/** What is known of one verifier's dev server: its box, and for each runtime shape how often it was of no use. */
interface History {
  box?: Box
  faults: Map<string, number>
}

const histories = new WeakMap<Revision, History>()
const historyOf = (base: Revision) => histories.get(base) ?? histories.set(base, { faults: new Map() }).get(base)!

/** For a dev server that showed a fault which the production build does not have. It is started again, and in the end done without. */
export async function distrustDevApp({ base, candidate }: GateInput): Promise<void> {
  const { box, faults } = historyOf(base)
  const { runtime } = await candidate.shape()
  faults.set(runtime, (faults.get(runtime) ?? 0) + 1)
  await Promise.all([box?.close(), box?.forget?.()])
}

/** Lends out the browser beside a resident dev server that has the candidate's tree. Undefined if there is none to be had. */
export async function withDevApp<Result>(input: GateInput, use: (driver: Driver) => Promise<Result>): Promise<Result | undefined> {
  const { base, candidate } = input
  const { project, isWarm } = candidate
  const { config, root, toolchain } = project
  const history = historyOf(base)
  const { layout, runtime } = await candidate.shape()
  if (!isWarm || toolchain !== 'nuxt' || (history.faults.get(runtime) ?? 0) >= maxDevServerFaults) return undefined
  const chromium = findChromium()
  try {
    return await candidate.withBox({ mounts: chromium.mounts, resident: { gate: 'render', name: 'render', restartOn: 'runtime' } }, async (box) => {
      history.box = box
      const components = changedFiles(candidate).filter((path) => path.endsWith('.vue')).map((path) => guestPathOf(path))
      const graph = await candidate.graph()
      const names = [...graph.autoImports, ...graph.components].flatMap(({ name, path }) => (path ? { name, file: guestPathOf(path) } : []))
      const { app, compiled } = await serveInPlace(box, { seed: config.seed, upstreams: config.upstreams, sessionPath: sessionPathOf(config), layout, components, names }, { cwd: root, env: { NODE_COMPILE_CACHE: compiledDir } })
      const driver = await driverIn(box, async () => {
        const opened = connectDriver((box as ResidentBox).inner, project, chromium.path)
        await opened.open({ app, config, upstreams: config.upstreams })
        return opened
      })
      return compiled ? use(driver) : undefined
    })
  } catch {
    await distrustDevApp(input)
    return undefined
  }
}
