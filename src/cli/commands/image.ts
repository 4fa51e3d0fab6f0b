import { UserError } from '../../core/errors.ts'
import { backends, selectSandbox } from '../../sandbox/select.ts'
import { defineCommand } from '../command.ts'
import { progress } from '../terminal.ts'

const names = backends.filter(({ setUp }) => setUp).map(({ name }) => name)

export default defineCommand({
  flags: {
    sandbox: { type: 'string', default: 'qemu', value: 'NAME', help: names.join(', ') },
    rebuild: { type: 'boolean', help: "Build it again, from the packages' latest versions" },
  },
  async run({ flags: { sandbox, rebuild }, signal }) {
    if (!names.includes(sandbox)) throw new UserError('usage', `--sandbox takes ${names.join(' or ')} here, not "${sandbox}".`)
    const { slowdown = 1 } = await selectSandbox(sandbox, { onProgress: progress, rebuild, signal })
    return { exit: 0, json: { ok: true, sandbox, slowdown }, text: `The image and its snapshot are ready. Use them with --sandbox ${sandbox}.` }
  },
})
