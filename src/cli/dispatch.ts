import { parseArgs } from 'node:util'
import { messageOf, UserError } from '../core/errors.ts'
import type { Command, Outcome } from './command.ts'
import { commands } from './commands.ts'
import { overview, usage } from './help.ts'

const say = (text: string): Outcome => ({ exit: 0, json: { text }, text })

function parse(name: string, { flags }: Command, args: string[]) {
  try {
    return parseArgs({ args, options: { ...flags, json: { type: 'boolean' }, help: { type: 'boolean', short: 'h' } }, allowPositionals: true })
  } catch (error) {
    throw new UserError('usage', `${messageOf(error)}\nSee \`mergeproof ${name} --help\`.`)
  }
}

/** The first signal asks the command to clean up. A second one ends the process. */
function abortOnSignal(): AbortSignal {
  const controller = new AbortController()
  for (const name of ['SIGINT', 'SIGTERM'] as const) {
    process.on(name, () => (controller.signal.aborted ? process.exit(130) : controller.abort(new UserError('interrupted', 'Interrupted.'))))
  }
  return controller.signal
}

async function execute([name = '--help', ...args]: string[]): Promise<Outcome> {
  if (name === 'help' && args[0]) return execute([args[0], '--help'])
  if (['--help', '-h', 'help'].includes(name)) return say(overview())
  if (name === '--version') return say((await import('../core/version.ts')).version)
  if (!Object.hasOwn(commands, name)) throw new UserError('usage', `There is no command "${name}". The commands are ${Object.keys(commands).join(', ')}.`)
  const command = (await commands[name]!.load()).default
  const { values, positionals } = parse(name, command, args)
  if (values.help) return say(usage(name, command))
  const [operand = '', ...extra] = positionals
  if (!operand && command.operand && !command.operand.startsWith('[')) throw new UserError('usage', `${command.operand} is missing.\n\n${usage(name, command)}`)
  const surplus = command.operand ? extra[0] : positionals[0]
  if (surplus !== undefined) throw new UserError('usage', `Unexpected argument "${surplus}". Put a sentence in quotes, or see \`mergeproof ${name} --help\`.`)
  return command.run({ operand, flags: values, signal: abortOnSignal() })
}

/** Runs a command line, prints its outcome, and returns the exit code. */
export async function dispatch(argv: string[]): Promise<number> {
  const wantsJson = argv.includes('--json')
  try {
    const { exit, json, text } = await execute(argv)
    const output = wantsJson ? JSON.stringify(json, null, 2) : text
    if (output) console.log(output)
    return exit
  } catch (error) {
    const { redact } = await import('../core/redact.ts')
    const known = error instanceof UserError
    const message = redact(messageOf(error))
    console.error(known || !(error instanceof Error) ? `mergeproof: ${message}` : redact(error.stack ?? message))
    if (wantsJson) console.log(JSON.stringify({ ok: false, error: { code: known ? error.code : 'internal', message } }, null, 2))
    return 2
  }
}
