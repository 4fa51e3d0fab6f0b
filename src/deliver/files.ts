import { mkdir, readdir, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { redact } from '../core/redact.ts'

export const toJson = (value: unknown): string => `${JSON.stringify(value, (_, item: unknown) => (typeof item === 'string' ? redact(item) : item), 2)}\n`

/** Makes these the folder's only files, each redacted. A resumed run thus leaves no stale report. Empty ones are left out. */
export async function writeReports(dir: string, files: Record<string, string | undefined>): Promise<void> {
  await mkdir(dir, { recursive: true })
  for (const entry of await readdir(dir, { withFileTypes: true })) if (entry.isFile()) await rm(join(dir, entry.name))
  for (const [name, text] of Object.entries(files)) if (text) await writeFile(join(dir, name), name.endsWith('.json') ? text : redact(text))
}
