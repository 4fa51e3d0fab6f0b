import { visit } from 'jsonc-parser'
import type { FileTree } from '../../core/tree.ts'
import { showableText } from '../text.ts'

export interface Message {
  /** Dotted, as `$t` takes it. */
  key: string
  text: string
  offset: number
}

const localeFile = /(?:^|\/)(?:locales?|i18n|langs?|translations|messages)\/(?:[^/]+\/)??([a-z]{2,3}(?:[-_]\w{2,4})?)(?:\/[^/]+)?\.(?:json5?|ya?ml)$/

/** The language of a file of translations. */
export const localeOf = (path: string): string | undefined => localeFile.exec(path)?.[1]

/** The locale files that new text goes into: the English ones, or else all of the first language. */
export function mainLocaleFiles(paths: readonly string[]): string[] {
  const byLocale = Map.groupBy(paths.filter(localeOf), localeOf)
  return ['en', 'en-US', 'en-GB', ...byLocale.keys()].map((locale) => byLocale.get(locale)).find(Boolean) ?? []
}

/** Every value in a JSON text. */
export function messagesIn(json: string): Message[] {
  const messages: Message[] = []
  visit(json, { onLiteralValue: (value, offset, _length, _line, _column, pathOf) => void messages.push({ key: pathOf().join('.'), text: String(value), offset }) })
  return messages
}

/** The text behind each locale key. */
export function readMessages(tree: FileTree): Map<string, string> {
  const files = mainLocaleFiles(tree.paths).filter((path) => path.endsWith('.json'))
  return new Map(files.flatMap((path) => messagesIn(showableText(tree, path) ?? '')).map(({ key, text }) => [key, text]))
}
