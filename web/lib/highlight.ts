import hljs from 'highlight.js/lib/core'
import css from 'highlight.js/lib/languages/css'
import json from 'highlight.js/lib/languages/json'
import python from 'highlight.js/lib/languages/python'
import sql from 'highlight.js/lib/languages/sql'
import typescript from 'highlight.js/lib/languages/typescript'
import xml from 'highlight.js/lib/languages/xml'
import yaml from 'highlight.js/lib/languages/yaml'

const maxHighlighted = 50_000

export interface Token {
  text: string
  kind?: string
}

// Markup hands a script element to "javascript", and a component's is TypeScript.
for (const [name, language] of Object.entries({ css, json, python, sql, javascript: typescript, xml, yaml })) hljs.registerLanguage(name, language)
hljs.registerAliases(['js', 'jsx', 'mjs', 'cjs'], { languageName: 'javascript' })
hljs.registerAliases(['scss'], { languageName: 'css' })

const entities: Record<string, string> = { '&amp;': '&', '&lt;': '<', '&gt;': '>', '&quot;': '"', '&#x27;': "'" }

/** A hunk of a component may begin inside any block. This is the tag that it lacks. */
function openingOf(code: string): string {
  const [, slash, name] = /^<(\/?)(script|style|template)\b/m.exec(code) ?? []
  if (name) return slash ? `<${name}>` : ''
  return /^\s*<\/?[a-z]/im.test(code) ? '' : '<script>'
}

/** Each line's tokens. The highlighter's HTML is read back into text, so none of it reaches the page as markup. */
export function highlight(path: string, lines: string[]): Token[][] {
  const code = lines.join('\n')
  const extension = path.split('.').at(-1)!
  const language = extension === 'vue' ? 'xml' : extension
  if (code.length > maxHighlighted || !hljs.getLanguage(language)) return lines.map((text) => [{ text }])
  const { value } = hljs.highlight(`${extension === 'vue' ? openingOf(code) : ''}\n${code}`, { language, ignoreIllegals: true })
  const rows: Token[][] = [[]]
  const kinds: string[] = []
  for (const [piece, kind] of value.matchAll(/<span class="(?:hljs-)?([\w-]+)[^>]*>|<\/span>|\n|[^<\n]+/g)) {
    if (kind) kinds.push(kind)
    else if (piece === '</span>') kinds.pop()
    else if (piece === '\n') rows.push([])
    else rows.at(-1)!.push({ text: piece.replaceAll(/&[#\w]+;/g, (entity) => entities[entity] ?? entity), kind: kinds.at(-1) })
  }
  return rows.slice(1)
}
