import { copyExample, demoRecording, demoTicket } from '../../pipeline/demo.ts'
import { defineCommand } from '../command.ts'
import { runFlags } from '../run/flags.ts'
import run from './run.ts'

export default defineCommand({
  flags: runFlags,
  async run({ flags, signal }) {
    const repo = await copyExample()
    const replies = flags.model ? `Replies come from ${flags.model}.` : "The model's replies are recorded, so no key is needed and nothing is spent."
    console.error(`A role-permission matrix for a copy of the example app.\n${replies}\nEverything else really runs: the install, the sandbox, the gates and the browser.\n`)
    return run.run({ operand: demoTicket, flags: { ...flags, repo, model: flags.model ?? `replay:${demoRecording}` }, signal })
  },
})
