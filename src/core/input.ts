import { createReadStream } from 'node:fs'
import { messageOf, UserError } from './errors.ts'

async function readBytes(source: string, name: string, maxBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of source === '-' ? process.stdin : createReadStream(source)) {
    chunks.push(chunk)
    size += chunk.length
    if (size > maxBytes) throw new UserError('too-large', `${name} is over the limit of ${maxBytes / 1e6} MB.`)
  }
  return Buffer.concat(chunks)
}

/** The text of a file that the user named, or of stdin for `-`, without a BOM. */
export async function readInput(source: string, maxBytes: number): Promise<string> {
  const name = source === '-' ? 'The input' : source
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(await readBytes(source, name, maxBytes))
  } catch (error) {
    if (error instanceof UserError) throw error
    const { code } = error as NodeJS.ErrnoException
    if (code === 'ERR_ENCODING_INVALID_ENCODED_DATA') throw new UserError('not-utf8', `${name} is not UTF-8 text. Save it as UTF-8.`)
    if (code === 'ENOENT') throw new UserError('no-file', `There is no file ${source}.`)
    throw new UserError('unreadable', code === 'EISDIR' ? `${source} is a folder. Name a file.` : `Cannot read ${source}: ${messageOf(error)}`)
  }
}
