import type { ParseArgsOptionsConfig, parseArgs } from 'node:util'

export type Flags = Record<string, ParseArgsOptionsConfig[string] & { help: string; value?: string }>

export interface Outcome {
  /** Exit 0 for yes, 1 for no, 2 for a ticket or set-up that needs mending. */
  exit: 0 | 1 | 2
  /** What `--json` prints. */
  json: unknown
  /** What a person reads otherwise. */
  text: string
}

export type Values<Of extends Flags> = ReturnType<typeof parseArgs<{ options: Of }>>['values'] & { json?: boolean }

export interface Command<Of extends Flags = Flags> {
  /** The one operand's name, in brackets if it may be left out: `TICKET`, `[ID]`. */
  operand?: string
  flags: Of
  /** Progress goes to stderr. `signal` aborts on Ctrl-C or SIGTERM. An absent operand is ''. */
  run(input: { operand: string; flags: Values<Of>; signal: AbortSignal }): Promise<Outcome>
}

export const defineCommand = <const Of extends Flags>(command: Command<Of>): Command<Of> => command

export const repoFlag = {
  repo: { type: 'string', default: '.', value: 'DIR', help: 'The repository' },
} as const satisfies Flags

export const repoFilterFlag = {
  repo: { type: 'string', value: 'DIR', help: "Only this repository's runs" },
} as const satisfies Flags

export const sandboxFlag = {
  sandbox: { type: 'string', value: 'NAME', help: 'The sandbox to run repository code in' },
} as const satisfies Flags

export const waiveFlag = {
  waive: { type: 'string', multiple: true, value: 'NAME', help: 'A gate or pre-flight code that may fail; can be repeated' },
} as const satisfies Flags
