export interface Directive {
  keyword: 'FILE' | 'NODE' | 'DELETE' | 'RENAME'
  value: string
  /** A RENAME's new path. */
  to?: string
  /** Spelled `File:`, so it may be prose: it need not be followed by a block. */
  casual: boolean
}

const maxLineLength = 1000
const directiveLine = /^(?<lead>(?:[\s#>*_`+/-]|<!--|\d+[.)])*)(?<word>FILE|[Ff]ile|NODE|DELETE|RENAME)[*_`]* ?:(?:[*_`]+\s)?(?<rest>.*)$/

/** A path or name without its quotes, emphasis, Markdown escapes, or a remark such as `(new file)`. */
function undecorate(text: string, lead: string): string {
  const quoted = /^[\s*]*(?:`([^`]+)`|"([^"]+)"|'([^']+)'|“([^”]+)”|\[(.+)\]\([^()]*\)\s*$)/.exec(text)
  if (quoted) return quoted.slice(1).join('').replaceAll('`', '').trim()
  const bare = text.trim().replace(/\s(\([\w ,]+\)|-->|\*\/)(?=[*_`:]*$)/, '').replace(/^[*`]+|[*`:\s]+$/g, '')
  return (lead.includes('_') ? bare.replace(/_+$/, '') : bare).replace(/\\([[\]_()])/g, '$1')
}

const toPath = (text: string, lead: string): string => undecorate(text, lead).replace(/^(\.\/)+/, '')

/** Reads a `FILE:`, `NODE:`, `DELETE:` or `RENAME:` line through the Markdown that models put around it. */
export function readDirective(line: string): Directive | undefined {
  const { lead = '', word, rest = '' } = (line.length <= maxLineLength && directiveLine.exec(line)?.groups) || {}
  if (word === 'NODE') return { keyword: word, value: undecorate(rest, lead), casual: false }
  if (word === 'RENAME') {
    const [from = '', to = ''] = rest.split(/->|→|=>/)
    return { keyword: word, value: toPath(from, lead), to: toPath(to, lead), casual: false }
  }
  if (!word) return undefined
  const value = toPath(rest, lead)
  const isSentence = /\s/.test(value) && !/\.\w+$/.test(value)
  // A summary of an API has lines such as "- DELETE: removes the order".
  if (word === 'DELETE') return isSentence && lead ? undefined : { keyword: word, value, casual: false }
  return isSentence && word !== 'FILE' ? undefined : { keyword: 'FILE', value, casual: word !== 'FILE' }
}
