import { keyOf } from '../core/hash.ts'
import type { Level, Verdict } from '../core/verdict.ts'
import type { CheckRequest, Verifier } from '../gates/types.ts'
import { createVerifier, type VerifierOptions } from '../gates/verifier.ts'
import { selectSandbox } from '../sandbox/select.ts'
import { openRepository } from '../workspace/repository.ts'
import { type Base, baseAt } from './base.ts'
import { checkWaivers, judge } from './judge.ts'

export interface VerifyOptions extends Pick<VerifierOptions, 'waive' | 'signal' | 'onProgress'>, Pick<CheckRequest, 'onGate' | 'evidenceDir' | 'only'> {
  repo: string
  /** Any ref; HEAD by default. For a branch, the commit at which HEAD left it. */
  base?: string
  level?: Level
  sandbox?: string
}

export interface VerifyResult extends Verdict {
  /** The commit that the working tree was compared with. */
  base: string
  changed: string[]
}

/** Judges one working tree after another, one at a time. While the base stays the same, so do its graph and the resident workers. */
export interface VerifySession {
  verify(options: VerifyOptions): Promise<VerifyResult>
  /** Starts the workers that the next verdict may need. */
  heat(): Promise<void>
  close(): Promise<void>
}

export function createVerifySession({ resident }: Pick<VerifierOptions, 'resident'>): VerifySession {
  let current: (Base & { key: string; verifier: Verifier; last?: Pick<CheckRequest, 'changes' | 'level'> }) | undefined
  let closing: Promise<void> | undefined
  let onProgress: VerifyOptions['onProgress']

  async function close(): Promise<void> {
    closing = current?.verifier.close() ?? closing
    current = undefined
    await closing
  }

  async function open({ repo, base: ref = 'HEAD', sandbox: name, signal }: VerifyOptions) {
    const repository = await openRepository(repo)
    const commit = await repository.resolveBase(ref)
    const key = keyOf(repository.root, repository.prefix, commit, name)
    if (current?.key === key) return current
    await close()
    const [base, sandbox] = await Promise.all([baseAt(repository, commit), selectSandbox(name, { onProgress, signal })])
    return (current = { ...base, key, verifier: createVerifier({ ...base, sandbox, resident, onProgress: (text) => onProgress?.(text) }) })
  }

  return {
    close,
    heat: async () => current?.last && current.verifier.heat(current.last.changes, current.last.level).catch(() => {}),
    async verify(options) {
      const { level = 'full', waive = [], signal, onGate, evidenceDir, only } = options
      onProgress = options.onProgress
      const opened = await open(options)
      const { repository, snapshot, project } = opened
      checkWaivers(project, waive)
      const changes = await repository.workingChanges(snapshot)
      opened.last = { changes, level }
      signal?.throwIfAborted()
      signal?.addEventListener('abort', close)
      try {
        const verdict = await judge(opened, { changes, level, waive, onGate, evidenceDir, only })
        return { ...verdict, base: snapshot.commit, changed: changes.map(({ path }) => path) }
      } catch (error) {
        // A verifier remembers a failed install, which the next try may get past.
        await close()
        throw signal?.aborted ? signal.reason : error
      } finally {
        signal?.removeEventListener('abort', close)
      }
    },
  }
}

/** Judges the working tree, new files included, against a base commit, and leaves nothing running. */
export async function verify(options: VerifyOptions): Promise<VerifyResult> {
  const session = createVerifySession({ resident: false })
  return session.verify(options).finally(session.close)
}
