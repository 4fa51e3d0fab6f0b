import { findInstalled } from '../src/toolchains/workbench.ts'
import { withBox } from '../src/workspace/commands.ts'
import { type Cost, measure } from './processes.ts'
import type { Subject } from './subject.ts'

const stepTimeoutMs = 60 * 60_000

/** What the app's own CI would run, with its own tools and no package manager around them. */
export function stepsOf({ project, environment }: Subject): string[] {
  const has = (name: string) => findInstalled(environment.installedDir, project.root, name)
  const isNuxt = project.toolchain === 'nuxt'
  const types = has('vue-tsc') ? 'vue-tsc -b --noEmit' : has('typescript') && 'tsc --noEmit'
  const build = isNuxt ? 'nuxt build' : project.toolchain === 'vite' && 'vite build'
  return [isNuxt && 'nuxt prepare', has('eslint') && 'eslint .', types, has('vitest') && 'vitest run', build].filter((step) => typeof step === 'string')
}

/** One step after another, in a sandbox whose start is not counted. A step that fails is named, since it may have stopped early. */
export function runCi({ project, environment }: Subject, steps: string[]): Promise<Cost & { result: string[] }> {
  return withBox(environment.openBox({ unlocked: true }), (box) =>
    measure(async () => {
      const notes: string[] = []
      for (const step of steps) {
        const { code, ms } = await box.exec(['sh', '-c', step], { cwd: project.root, timeoutMs: stepTimeoutMs })
        notes.push(`\`${step}\` ${(ms / 1000).toFixed(1)} s${code === 0 ? '' : ` (exit ${code})`}`)
      }
      return notes
    }),
  )
}
