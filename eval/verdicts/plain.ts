import type { Change } from '../../src/core/tree.ts'
import type { Environment } from '../../src/workspace/types.ts'

export const plainScripts = ['lint', 'typecheck', 'test', 'build'] as const

export interface PlainOutcome {
  /** The first of the app's scripts that failed. */
  caughtBy: (typeof plainScripts)[number] | null
}

const scriptTimeoutMs = 900_000

/** What ordinary CI makes of a change: the app's own scripts in turn, by exit code, after the `postinstall` that an install would run. */
export async function runPlain(environment: Environment, changes: Change[]): Promise<PlainOutcome & { output: string }> {
  const box = await environment.openBox({ changes, unlocked: true, env: { CI: 'true' } })
  async function run(script: string) {
    const result = await box.exec(['npm', 'run', '--silent', script], { timeoutMs: scriptTimeoutMs })
    if (result.code === null || (script === 'postinstall' && result.code !== 0)) throw new Error(`${script} gave no result: ${result.cap ?? result.stderr}`)
    return result
  }
  try {
    await run('postinstall')
    for (const script of plainScripts) {
      const { code, stdout, stderr } = await run(script)
      if (code !== 0) return { caughtBy: script, output: stdout + stderr }
    }
    return { caughtBy: null, output: '' }
  } finally {
    await box.close()
  }
}
