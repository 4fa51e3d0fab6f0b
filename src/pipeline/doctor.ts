import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { configFile, readConfig } from '../core/config.ts'
import { messageOf, UserError } from '../core/errors.ts'
import { plural } from '../core/format.ts'
import { redact } from '../core/redact.ts'
import { readText } from '../core/tree.ts'
import type { GateResult } from '../core/verdict.ts'
import { wantedTypeCoverage } from '../gates/limits.ts'
import type { Verifier } from '../gates/types.ts'
import { createVerifier, type VerifierOptions } from '../gates/verifier.ts'
import { defaultModel } from '../model/select.ts'
import { describeGuarantees } from '../sandbox/guarantees.ts'
import { describeSandboxes, selectSandbox } from '../sandbox/select.ts'
import type { SandboxStatus } from '../sandbox/types.ts'
import { findChromium } from '../toolchains/browser/chromium.ts'
import { detectProject } from '../toolchains/detect.ts'
import { folderTree } from '../workspace/folder.ts'
import { openRepository } from '../workspace/repository.ts'
import { checkWaivers } from './judge.ts'

export interface Check {
  name: string
  /** A `warning` limits what Mergeproof can do. A `problem` stops it. `unused` is a sandbox that was not asked for. */
  status: 'ok' | 'unused' | 'warning' | 'problem'
  detail: string
}

export interface Checkup {
  ok: boolean
  machine: Check[]
  repository: Check[]
  /** How each gate fares on HEAD. `passed` means that it can run. */
  gates: GateResult[]
  typeCoverage?: { percent: number; wanted: number }
}

type Options = Pick<VerifierOptions, 'waive' | 'signal' | 'onProgress'> & { repo: string; sandbox?: string }

async function check(name: string, otherwise: Check['status'], look: () => string | Promise<string>): Promise<Check> {
  try {
    return { name, status: 'ok', detail: await look() }
  } catch (error) {
    return { name, status: otherwise, detail: redact(messageOf(error)) }
  }
}

function checkSandbox({ name, guarantees, chosen, problem }: SandboxStatus): Check {
  const state = problem ?? (chosen ? 'A test box ran.' : `Not tried. \`--sandbox ${name}\` tries it.`)
  return { name, status: !chosen ? 'unused' : problem ? 'problem' : 'ok', detail: `${state}\n${describeGuarantees(guarantees)}` }
}

async function checkMachine({ sandbox, onProgress, signal }: Options): Promise<Check[]> {
  const sandboxes = await describeSandboxes(sandbox, { onProgress, signal })
  const git = await promisify(execFile)('git', ['--version']).catch(() => undefined)
  return [
    { name: 'Node', status: 'ok', detail: process.versions.node },
    { name: 'git', status: git ? 'ok' : 'problem', detail: git?.stdout.trim().replace('git version ', '') ?? 'Not on PATH. Install git.' },
    ...sandboxes.map(checkSandbox),
    await check('Chromium', 'warning', () => findChromium().path),
    await check('model', 'warning', () => `${process.env.MERGEPROOF_MODEL || defaultModel()} is set up. It was not called.`),
  ]
}

async function checkTypeCoverage(verifier: Verifier): Promise<Pick<Checkup, 'repository' | 'typeCoverage'>> {
  const name = 'typed'
  try {
    const percent = await verifier.typeCoverage()
    if (percent === undefined) return { repository: [] }
    const enough = percent >= wantedTypeCoverage
    const detail = `${percent}% of identifiers have a type, ${enough ? 'which meets' : 'short of'} the ${wantedTypeCoverage}% that repairs rely on.`
    return { repository: [{ name, status: enough ? 'ok' : 'warning', detail }], typeCoverage: { percent, wanted: wantedTypeCoverage } }
  } catch (error) {
    return { repository: [{ name, status: 'warning', detail: `Type coverage could not be measured: ${redact(messageOf(error))}` }] }
  }
}

async function checkPages(verifier: Verifier): Promise<Check[]> {
  const name = 'pages'
  try {
    const { reached, missed } = await verifier.surveyPages()
    const detail = [`${reached} of ${plural(reached + missed.length, 'route')} that were tried came up.`, ...missed].join('\n')
    return [{ name, status: missed.length > 0 ? 'warning' : 'ok', detail: redact(detail) }]
  } catch (error) {
    return [{ name, status: 'warning', detail: `The pages could not be loaded: ${redact(messageOf(error))}` }]
  }
}

async function checkRepository({ repo, sandbox, waive = [], signal, onProgress }: Options): Promise<Omit<Checkup, 'ok' | 'machine'>> {
  const checkout = await openRepository(repo)
  const snapshot = await checkout.snapshot(await checkout.resolveCommit('HEAD'))
  const working = folderTree(checkout.root)
  const project = detectProject(snapshot, readConfig(working), checkout.prefix)
  const isCommitted = readText(working, configFile)?.replaceAll('\r', '') === readText(snapshot, configFile)?.replaceAll('\r', '')
  const uncommitted: Check[] = isCommitted ? [] : [{ name: 'config', status: 'warning', detail: `Tried with ${configFile} as it is in the working tree. Commit it: verify and run read it from the base commit.` }]
  checkWaivers(project, waive)
  const verifier = createVerifier({ snapshot, project, waive, signal, onProgress, sandbox: await selectSandbox(sandbox) })
  try {
    const { warnings } = await verifier.environment()
    const gates = await verifier.warm()
    const pages = gates.some(({ name, status }) => name === 'render' && status === 'passed') ? await checkPages(verifier) : []
    const { repository, typeCoverage } = await checkTypeCoverage(verifier)
    const detail = `${project.toolchain} in ${project.root || 'the root'}, installed with ${project.packageManager.name}, at ${snapshot.commit.slice(0, 10)}`
    const setUp = warnings.map((warning): Check => ({ name: 'set-up', status: 'warning', detail: redact(warning) }))
    return { repository: [{ name: 'project', status: 'ok', detail }, ...uncommitted, ...setUp, ...pages, ...repository], gates, typeCoverage }
  } finally {
    await verifier.close()
  }
}

/** Checks the machine, and the repository's last commit if there is a repository. */
export async function doctor(options: Options): Promise<Checkup> {
  const machine = await checkMachine(options)
  const found = await checkRepository(options).catch((error: unknown): Omit<Checkup, 'ok' | 'machine'> => {
    if (!(error instanceof UserError)) throw error
    const status = error.code === 'not-a-repository' ? 'warning' : 'problem'
    return { repository: [{ name: 'project', status, detail: redact(error.message) }], gates: [] }
  })
  options.signal?.throwIfAborted()
  const ok = [...machine, ...found.repository].every(({ status }) => status !== 'problem') && found.gates.every(({ status }) => status !== 'unverified')
  return { ok, machine, ...found }
}
