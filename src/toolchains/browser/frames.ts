import { existsSync, readFileSync } from 'node:fs'
import { SourceMap, type SourceMapPayload } from 'node:module'
import { dirname, join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { maxFrames } from './limits.ts'
import { sourcePath } from './places.ts'
import type { BuiltApp, Frame } from './types.ts'

const maps = new Map<string, SourceMap | undefined>()

function mapOf(file: string): SourceMap | undefined {
  if (!maps.has(file)) maps.set(file, existsSync(`${file}.map`) ? new SourceMap(JSON.parse(readFileSync(`${file}.map`, 'utf8')) as SourceMapPayload) : undefined)
  return maps.get(file)
}

/** Follows source maps as far as they go: a server chunk is bundled twice. Lines and columns count from 1. */
export function originOf(file: string, line: number, column: number): { file: string; line: number } {
  const entry = mapOf(file)?.findEntry(line - 1, column - 1)
  if (!entry || !('originalSource' in entry) || !entry.originalSource) return { file, line }
  const source = resolve(dirname(file), entry.originalSource.replace(/\?.*/, ''))
  return source === file ? { file, line } : originOf(source, entry.originalLine + 1, entry.originalColumn + 1)
}

function fileAt(location: string, app: BuiltApp): string {
  if (location.startsWith('file:')) return fileURLToPath(location)
  return location.startsWith('http:') ? join(app.publicDir, decodeURIComponent(new URL(location).pathname).slice(app.basePath.length)) : location
}

/** The places in the repository that a stack trace from the server or the browser names. */
export function framesOf(stack: string, app: BuiltApp): Frame[] {
  const frames = new Map<string, Frame>()
  for (const [, location = '', line, column] of stack.matchAll(/^\s+at (?:.*? \(|async )?((?:file:\/\/|http:\/)?\/.*):(\d+):(\d+)\)?$/gm)) {
    const origin = originOf(fileAt(location, app), Number(line), Number(column))
    const path = sourcePath(origin.file)
    if (path) frames.set(`${path}:${origin.line}`, { path, line: origin.line })
  }
  return [...frames.values()].slice(0, maxFrames)
}
