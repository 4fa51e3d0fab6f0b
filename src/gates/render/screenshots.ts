import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Verdict } from '../../core/verdict.ts'
import type { Visit } from '../../toolchains/browser/types.ts'
import type { GateInput } from '../gate.ts'
import { visitOnBase } from './compare.ts'

/** Writes each picture that was taken, beside the base's picture of the same page. */
export async function keepScreenshots(input: GateInput, visits: Visit[]): Promise<Verdict['screenshots']> {
  const { evidenceDir } = input.request
  if (evidenceDir === undefined) return []
  await mkdir(evidenceDir, { recursive: true })
  const kept: Verdict['screenshots'] = []
  for (const visit of visits.filter(({ screenshot }) => screenshot)) {
    async function keep(side: string, image: string) {
      const file = join(evidenceDir!, `${[kept.length + 1, ...(visit.url.slice(0, 60).match(/\w+/g) ?? []), side].join('-')}.png`)
      await writeFile(file, image, 'base64')
      return file
    }
    // A base that does not build has no picture, which is no reason to refuse its repair.
    const before = (await visitOnBase(input, visit, true).catch(() => undefined))?.screenshot
    kept.push({ route: visit.url, before: before && (await keep('before', before)), after: await keep('after', visit.screenshot!) })
  }
  return kept
}
