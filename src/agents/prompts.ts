import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { packageRoot } from '../core/home.ts'

/** The named files of prompts/, as one text. */
export function promptText(...names: string[]): string {
  return names.map((name) => readFileSync(join(packageRoot, 'prompts', `${name}.md`), 'utf8').trim()).join('\n\n')
}

/** A titled part of a prompt, or nothing if it has no content. */
export function section(title: string, ...content: (string | false | undefined)[]): string {
  const text = content.filter(Boolean).join('\n')
  return text && `# ${title}\n${text}`
}

export const bullets = (items: readonly string[]): string => items.map((item) => `- ${item}`).join('\n')

export const quoteFile = (path: string, text: string): string => `<file path="${path}">\n${text.trimEnd()}\n</file>`
