const wordJoiner = '\u2060'

/** Someone else's words as one line of plain text: no markup, no mention, no reference that could close an issue. */
export function inert(text: string): string {
  return text
    .replaceAll(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .replaceAll(/[\\`*_[\]<>|~&$]|^[-+#=/]|(?<=^\d+)[.)]/g, '\\$&')
    .replaceAll(/@(?=\w)|[#!%](?=\d)|:(?=\/\/)|\b(?:www|GH)(?=[.-])/gi, `$&${wordJoiner}`)
}

/** A code block that nothing inside can close. */
export function fenced(text: string, language = ''): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2)
  const fence = '`'.repeat(longest + 1)
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`
}

export function table(header: string[], rows: string[][]): string {
  return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n')
}

export const list = (items: readonly string[]): string => items.map((item) => `- ${inert(item)}`).join('\n')

export const folded = (summary: string, body: string): string => `<details><summary>${summary}</summary>\n\n${body}\n\n</details>`

/** Blocks that are false or empty are left out. */
export const document = (...blocks: (string | false | undefined)[]): string => `${blocks.filter(Boolean).join('\n\n')}\n`
