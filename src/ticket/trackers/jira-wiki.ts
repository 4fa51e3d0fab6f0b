import { fenced } from '../../core/markdown.ts'

const verbatim = /(?<!\{)\{(code|noformat)(?::[^}\n]{0,200})?\}\n?([^]*?)(?:\{\1\}|$)/g

function fromProse(text: string): string {
  return text
    .replaceAll(/^[ \t]*([*#]{1,8}|-) +/gm, (_, marks: string) => `${'  '.repeat(marks.length - 1)}${marks.endsWith('#') ? '1.' : '-'} `)
    .replaceAll(/^[ \t]*h([1-6])\. +/gm, (_, level: string) => `${'#'.repeat(Number(level))} `)
    .replaceAll(/^bq\. +/gm, '> ')
    .replaceAll(/\{panel:(?:[^}\n]{0,200}\|)?title=([^|}\n]{1,200})[^}\n]{0,200}\}/g, '## $1\n')
    .replaceAll(/\{(?:color|panel|quote|anchor)(?::[^}\n]{0,200})?\}/g, '')
    .replaceAll(/\{\{([^\n]{1,500}?)\}\}/g, '`$1`')
    .replaceAll(/(?<![\w*])\*(?=\S)([^*\n]{1,500})(?<=\S)\*(?![\w*])/g, '**$1**')
    .replaceAll(/\[~[^\]\n]{1,200}\]/g, 'someone')
    .replaceAll(/\[([^|\]\n]{1,500})\|(https?:[^|\]\s]{1,2000})(?:\|[\w-]+)?\]/g, '[$1]($2)')
    .replaceAll(/^\|\|.*/gm, (header) => `${header.replaceAll('||', '|')}\n${'|---'.repeat(Math.max(1, header.split('||').length - 2))}|`)
}

/** Jira's wiki markup as Markdown, as far as a ticket's structure needs it. Code keeps every character. */
export function fromWiki(source: string): string {
  const parts = source.replaceAll(/\r\n?/g, '\n').split(verbatim)
  return parts.map((part, index) => [fromProse, () => '', (code: string) => `\n${fenced(code)}\n`][index % 3]!(part)).join('')
}
