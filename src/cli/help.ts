import type { Command } from './command.ts'
import { commands } from './commands.ts'

function columns(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([name]) => name.length))
  return rows.map(([name, help]) => `  ${name.padEnd(width)}  ${help}`).join('\n')
}

export function overview(): string {
  return [
    'Mergeproof: a ticket goes in. A pull request with proof comes out, or an honest hand-over.',
    'Usage: mergeproof COMMAND [options]',
    columns(Object.entries(commands).map(([name, { summary }]) => [name, summary])),
    'New here? Try `mergeproof demo`. `mergeproof COMMAND --help` lists its options.\nExit codes: 0 yes, 1 no, 2 bad usage, ticket or set-up.',
  ].join('\n\n')
}

export function usage(name: string, { operand, flags }: Command): string {
  const rows = Object.entries(flags).map(([flag, { value, help, default: preset }]): [string, string] => [
    `--${flag} ${value ?? ''}`,
    preset ? `${help} (default: ${String(preset)})` : help,
  ])
  return [
    commands[name]?.summary,
    ['Usage: mergeproof', name, operand, '[options]'].filter(Boolean).join(' '),
    columns([...rows, ['--json', 'Print one JSON document on stdout']]),
  ].join('\n\n')
}
