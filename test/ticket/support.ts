import { join } from 'node:path'
import { loadTicket } from '../../src/ticket/load.ts'
import { scratch, writeFiles } from '../support/repo.ts'

/** Loads a ticket file that has `others` beside it. */
export function load(name, content, others = {}) {
  const dir = scratch()
  writeFiles(dir, { [name]: content, ...others })
  return loadTicket(join(dir, name))
}
