import { findChromium } from '../../toolchains/browser/chromium.ts'
import { connectDriver, sessionPathOf } from '../../toolchains/browser/client.ts'
import type { Driver } from '../../toolchains/browser/types.ts'
import { serveInPlace } from '../../toolchains/nuxt/dev-worker.ts'
import { perBox, type ResidentBox } from '../../toolchains/resident.ts'
import { guestPathOf } from '../../toolchains/workbench.ts'
import type { GateInput } from '../gate.ts'
import { changedFiles } from '../revision.ts'

const driverIn = perBox<Promise<Driver>>()
/** For each base, the shapes with which the dev server would not start. */
const hopeless = new WeakMap<object, Set<string>>()

/** Lends out the browser beside a resident dev server that has the candidate's tree. Undefined if there is none to be had. */
export async function withDevApp<Result>({ base, candidate }: GateInput, use: (driver: Driver) => Promise<Result>): Promise<Result | undefined> {
  const { project, isWarm } = candidate
  const { config, root, toolchain } = project
  const failed = hopeless.get(base) ?? hopeless.set(base, new Set()).get(base)!
  const { layout, runtime } = await candidate.shape()
  if (!isWarm || toolchain !== 'nuxt' || failed.has(runtime)) return undefined
  const chromium = findChromium()
  let started = false
  try {
    return await candidate.withBox({ mounts: chromium.mounts, resident: { name: 'render', restartOn: 'runtime' } }, async (box) => {
      const components = changedFiles(candidate).filter((path) => path.endsWith('.vue')).map((path) => guestPathOf(path))
      const { app, compiled } = await serveInPlace(box, { seed: config.seed, upstreams: config.upstreams, sessionPath: sessionPathOf(config), layout, components }, { cwd: root })
      started = true
      const driver = await driverIn(box, async () => {
        const opened = connectDriver((box as ResidentBox).inner, project, chromium.path)
        await opened.open({ app, config, upstreams: config.upstreams })
        return opened
      })
      return compiled ? use(driver) : undefined
    })
  } catch {
    if (!started) failed.add(runtime)
    return undefined
  }
}
