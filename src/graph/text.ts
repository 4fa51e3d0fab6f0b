import { isSecretFile } from '../core/paths.ts'
import type { FileTree } from '../core/tree.ts'
import { maxSourceBytes } from './limits.ts'

const binaryName = /\.(png|jpe?g|gif|webp|avif|ico|woff2?|[ot]tf|eot|mp[34]|webm|ogg|wav|pdf|zip|t?gz|wasm|sqlite|db|lockb)$/i

/** The bytes of a file that may be searched and shown: no secret, link, binary or huge file. */
export function showableContent(tree: FileTree, path: string): Buffer | undefined {
  const content = isSecretFile(path) || binaryName.test(path) || tree.mode(path) === 'symlink' ? undefined : tree.read(path)
  return content && content.length <= maxSourceBytes && !content.includes(0) ? content : undefined
}

/** Without a BOM or carriage returns. Line numbers hold; the offsets of the graph's symbols do not. */
export const plainText = (text: string): string => text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n')

export function showableText(tree: FileTree, path: string): string | undefined {
  const content = showableContent(tree, path)
  return content && plainText(content.toString('utf8'))
}

export const quoteFile = (path: string, text: string): string => `<file path="${path}">\n${text.trimEnd()}\n</file>`
