import { gt, lt, maxSatisfying, prerelease, satisfies, validRange } from 'semver'
import { UserError } from '../../../core/errors.ts'
import type { Advisory, UpgradeOrder } from '../../../core/order.ts'
import type { ProjectModel } from '../../../core/project.ts'
import { findInstalled } from '../../../toolchains/workbench.ts'
import type { DependencyRequest } from '../../../workspace/dependencies.ts'
import { installedCopies, type Move, type Releases, releasesOf } from '../../../workspace/upgrades.ts'

export const affects = ({ affected }: Advisory, version: string): boolean => satisfies(version, affected, { includePrerelease: true })

/** The version that the app itself gets when it imports a package. */
export const versionIn = (installedDir: string, { manifests }: ProjectModel, name: string): string | undefined => findInstalled(installedDir, manifests[0]?.dir ?? '', name)?.version

/** The least stable release after `version` that none of these advisories affects. */
export function leastFix({ versions }: Releases, version: string, advisories: Advisory[]): string | undefined {
  return versions.find((next) => gt(next, version) && !prerelease(next) && !advisories.some((advisory) => affects(advisory, next)))
}

function chosen({ versions, tags }: Releases, name: string, range = 'latest'): string {
  const latest = validRange(range) && tags.latest && satisfies(tags.latest, range) ? tags.latest : undefined
  const version = Object.hasOwn(tags, range) ? tags[range] : (latest ?? maxSatisfying(versions, range))
  if (!version) throw new UserError('bad-dependency', `No version of ${name} matches "${range}". The latest is ${tags.latest}.`)
  return version
}

export interface Choice {
  moves: Move[]
  /** Those that affect the install, and that the moves fix. */
  fixed: Advisory[]
  /** Those of packages that have no unaffected release. */
  unfixable: Advisory[]
  /** Why a package that was asked for does not move. */
  remarks: string[]
}

/** The versions that an order comes to in this install. */
export async function chooseVersions(request: DependencyRequest, installedDir: string, { packages, advisories }: UpgradeOrder): Promise<Choice> {
  const { project } = request
  const declared = project.manifests[0]?.dependencies ?? {}
  const relevant = advisories.filter(({ name }) => packages.length === 0 || packages.some((wanted) => wanted.name === name))
  const copies = installedCopies(installedDir, project, [...new Set(relevant.map(({ name }) => name))])
  const live = relevant.filter((advisory) => copies.get(advisory.name)!.some((version) => affects(advisory, version)))
  const asked = packages.filter(({ range }) => range !== undefined || advisories.length === 0)
  const choice: Choice = { moves: [], fixed: [], unfixable: [], remarks: [] }
  const ownVersion = (name: string) => (Object.hasOwn(declared, name) ? versionIn(installedDir, project, name) : undefined)
  const present = asked.filter(({ name }) => ownVersion(name) ?? void choice.remarks.push(`${project.root || 'The repository'} does not depend on ${name}.`))
  if (advisories.length > 0 && live.length === 0) choice.remarks.push('No advisory affects an installed package.')
  const foreign = present.find(({ name }) => !validRange(declared[name]) && !/^[a-z][\w-]*$/i.test(declared[name]!))
  if (foreign) throw new UserError('bad-dependency', `${foreign.name} comes from "${declared[foreign.name]}", not from a registry, so it cannot be upgraded.`)
  const names = [...new Set([...present, ...live].map(({ name }) => name))]
  const releases = names.length > 0 ? await releasesOf(request, names) : new Map<string, Releases>()

  for (const { name, range } of present) {
    const [now, version] = [ownVersion(name)!, chosen(releases.get(name)!, name, range)]
    const still = relevant.find((advisory) => advisory.name === name && affects(advisory, version))
    if (still) throw new UserError('bad-dependency', `${still.id} affects ${name}@${version} too. Leave the version out to get the least one that it does not.`)
    if (gt(version, now)) choice.moves.push({ name, version })
    else choice.remarks.push(`${name} is at ${now} already${lt(version, now) ? `, which is later than ${version}` : ''}.`)
  }
  // One with no fix must not hold back the same package's others.
  choice.unfixable = live.filter((advisory) => copies.get(advisory.name)!.some((copy) => affects(advisory, copy) && !leastFix(releases.get(advisory.name)!, copy, [advisory])))
  const isFixable = (advisory: Advisory) => !choice.unfixable.includes(advisory)
  for (const [name, own] of Map.groupBy(live.filter(isFixable), (advisory) => advisory.name)) {
    const known = relevant.filter((advisory) => advisory.name === name && isFixable(advisory))
    const fixes = copies.get(name)!.filter((copy) => own.some((advisory) => affects(advisory, copy))).map((copy) => ({ copy, version: leastFix(releases.get(name)!, copy, known) }))
    if (fixes.some(({ version }) => !version)) {
      choice.unfixable.push(...own)
      continue
    }
    choice.fixed.push(...own)
    for (const { copy, version } of fixes) {
      if (copy !== ownVersion(name)) choice.moves.push({ name, version: version!, copy })
      else if (!choice.moves.some((move) => move.name === name && !move.copy)) choice.moves.push({ name, version: version! })
    }
  }
  return choice
}
