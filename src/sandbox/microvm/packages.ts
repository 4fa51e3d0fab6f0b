import { mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { messageOf } from '../../core/errors.ts'
import { architecture, run } from './host.ts'
import { chosenSources, guestPackages } from './settings.ts'

/** apt as if nothing were installed, with all its state in `dir`. That takes no privilege, and it still checks signatures. */
function privateApt(dir: string): string[] {
  for (const folder of ['lists/partial', 'archives/partial']) mkdirSync(join(dir, folder), { recursive: true })
  writeFileSync(join(dir, 'status'), '')
  const hooks = ['APT::Update::Pre-Invoke', 'APT::Update::Post-Invoke', 'APT::Update::Post-Invoke-Success', 'APT::Architectures']
  writeFileSync(join(dir, 'apt.conf'), hooks.map((name) => `#clear ${name};\n`).join(''))
  const sources = chosenSources()
  const settings = {
    'Dir::State': dir,
    'Dir::State::status': join(dir, 'status'),
    'Dir::Cache': dir,
    'Dir::Cache::pkgcache': 'pkgcache.bin',
    'Acquire::Languages': 'none',
    'Acquire::Retries': 3,
    'Acquire::IndexTargets::deb::DEP-11::DefaultEnabled': false,
    'APT::Install-Recommends': false,
    'Debug::NoLocking': true,
    ...(sources && { 'Dir::Etc::SourceList': sources, 'Dir::Etc::SourceParts': '-' }),
  }
  return ['-qq', '-c', join(dir, 'apt.conf'), ...Object.entries(settings).flatMap(([name, value]) => ['-o', `${name}=${value}`])]
}

/** Downloads the guest's packages with their dependencies, and Debian's kernel for virtual machines without its own. */
export async function downloadPackages(dir: string, signal?: AbortSignal): Promise<{ kernel: string; system: string[] }> {
  const options = privateApt(dir)
  const apt = (tool: string, ...args: string[]) => run(`apt-${tool}`, [...options, ...args], { cwd: dir, signal })
  // One unreachable source fails the update, yet may not be the one that we need.
  const updateProblem = await apt('get', 'update').then(() => '', messageOf)
  const latest = `linux-image-cloud-${architecture.debian}`
  const kernel = /Depends: (linux-image-\S+)/.exec(await apt('cache', 'depends', latest).catch(() => ''))?.[1]
  signal?.throwIfAborted()
  if (!kernel) throw new Error(`apt's sources have no ${latest}. Unless this machine runs Debian, set MERGEPROOF_VM_SOURCES to a file of Debian's sources. ${updateProblem}`.trim())
  await apt('get', 'download', kernel)
  await apt('get', 'install', '--yes', '--download-only', ...guestPackages())
  const debsIn = (folder: string) => readdirSync(folder).filter((name) => name.endsWith('.deb')).map((name) => join(folder, name))
  return { kernel: debsIn(dir)[0]!, system: debsIn(join(dir, 'archives')) }
}
