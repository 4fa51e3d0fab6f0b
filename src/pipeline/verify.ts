import type { Level, Verdict } from '../core/verdict.ts'
import type { CheckRequest } from '../gates/types.ts'
import { createVerifier, type VerifierOptions } from '../gates/verifier.ts'
import { selectSandbox } from '../sandbox/select.ts'
import { openBase } from './base.ts'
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

/** Judges the working tree, new files included, against a base commit. */
export async function verify({ repo, base: ref, level = 'full', waive = [], sandbox: name, signal, onProgress, ...request }: VerifyOptions): Promise<VerifyResult> {
  const { repository, snapshot, project } = await openBase(repo, ref, 'resolveBase')
  checkWaivers(project, waive)
  const [changes, sandbox] = await Promise.all([repository.workingChanges(snapshot), selectSandbox(name)])
  const verifier = createVerifier({ snapshot, project, sandbox, waive, signal, onProgress })
  try {
    return { ...(await judge({ project, verifier }, { ...request, changes, level })), base: snapshot.commit, changed: changes.map(({ path }) => path) }
  } finally {
    await verifier.close()
  }
}
