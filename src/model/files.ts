import { mkdir, readFile, rename, writeFile } from 'node:fs/promises'
import { messageOf, UserError } from '../core/errors.ts'

export async function makeFolder(dir: string): Promise<void> {
  await mkdir(dir, { recursive: true }).catch((error: unknown) => {
    throw new UserError('bad-model', `Cannot make the folder ${dir}: ${messageOf(error)}. Name another.`)
  })
}

export async function readIfPresent(path: string): Promise<string | undefined> {
  try {
    return new TextDecoder().decode(await readFile(path))
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined
    throw error
  }
}

/** A reader sees the whole file or none of it. */
export async function writeWhole(path: string, text: string): Promise<void> {
  const draft = `${path}.${process.pid}.tmp`
  await writeFile(draft, text)
  await rename(draft, path)
}
