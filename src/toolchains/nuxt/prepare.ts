import { posix } from 'node:path'
import { toolTimeoutMs } from '../tool-limits.ts'
import { crashOf, findInstalled, foldersWith, type Sources, type Workbench } from '../workbench.ts'

export function isNuxtApp({ tree, project }: Sources, dir: string): boolean {
  return (dir === project.root && project.toolchain === 'nuxt') || foldersWith(tree, /^nuxt\.config\.[cm]?[jt]s$/).has(dir)
}

/** Writes a fresh `.nuxt` if `dir` is a Nuxt app: a stale one hides errors and invents others. */
export async function prepareNuxt(bench: Workbench, dir: string): Promise<void> {
  if (!isNuxtApp(bench, dir)) return
  // Where only a layer declares Nuxt, it is installed beside that layer.
  const nuxt = [dir, ...bench.project.manifests.map((manifest) => manifest.dir)].map((from) => findInstalled(bench.installedDir, from, 'nuxt')).find(Boolean)
  const result = await bench.box.exec([...(nuxt ? ['node', nuxt.bin('nuxt')] : ['nuxt']), 'prepare'], { cwd: dir, timeoutMs: toolTimeoutMs })
  if (result.code !== 0) throw crashOf('nuxt prepare', result)
}

/** For tools that only need `.nuxt` to exist. */
export async function ensureNuxt(bench: Workbench, dir: string): Promise<void> {
  if (isNuxtApp(bench, dir) && !(await bench.box.read(posix.join(dir, '.nuxt/tsconfig.json')))) await prepareNuxt(bench, dir)
}
