import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { sha256 } from '../../core/hash.ts'
import { findSecrets } from '../../core/secrets.ts'
import type { Level } from '../../core/verdict.ts'
import { locator } from '../../syntax/lines.ts'
import { finding } from './findings.ts'
import { originOf } from './frames.ts'
import { sourcePath } from './places.ts'
import type { BuiltApp, Finding } from './types.ts'

interface Leak {
  start: number
  /** Names the secret without holding it. */
  what: string
}

function canaryLeaks(text: string, { canaries }: BuiltApp): Leak[] {
  return Object.entries(canaries).flatMap(([name, value]) => (text.includes(value) ? { start: text.indexOf(value), what: `The private value ${name}` } : []))
}

/** Firebase's and Maps' keys, and Supabase's anonymous token, are made to be published. */
function isPublishable(value: string): boolean {
  return value.startsWith('AIza') || Buffer.from(value.split('.')[1] ?? '', 'base64url').includes('"role":"anon"')
}

function shapeLeaks(text: string): Leak[] {
  return findSecrets(text).flatMap(({ start, end, kind }) => {
    const value = text.slice(start, end)
    // The box's variables are canaries already, where their names say that they are private.
    return kind === 'variable' || isPublishable(value) ? [] : { start, what: `A secret (${kind}, SHA-256 ${sha256(value).slice(0, 6)})` }
  })
}

/** Private values in a page or a data response. */
export function leaksIn(body: string, request: string, app: BuiltApp): Finding[] {
  return canaryLeaks(body, app).map(({ what }) => finding('secret', `${what} reaches the browser in the answer to ${request}. Keep it on the server.`))
}

/** Secrets in the files that browsers can download. The quick pass searches for canaries only. */
export function scanBundle(app: BuiltApp, level: Level): Finding[] {
  const entries = readdirSync(app.publicDir, { recursive: true, withFileTypes: true })
  return entries.filter((entry) => entry.isFile() && /\.([cm]?js|json|html|css|txt)$/.test(entry.name)).flatMap((entry) => {
    const file = join(entry.parentPath, entry.name)
    const text = readFileSync(file, 'utf8')
    const placeOf = ({ start }: Leak) => {
      const { line, column } = locator(text)(start)
      return originOf(file, line, column)
    }
    // Libraries carry sample keys.
    const shapes = level === 'full' ? shapeLeaks(text).filter((leak) => !placeOf(leak).file.includes('/node_modules/')) : []
    return [...canaryLeaks(text, app), ...shapes].map((leak) => {
      const { file: source, line } = placeOf(leak)
      const path = sourcePath(source)
      return finding('secret', `${leak.what} is in the client bundle. Keep it on the server.`, path ? [{ path, line }] : [])
    })
  })
}
