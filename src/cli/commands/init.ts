import { configFile } from '../../core/config.ts'
import { init, type Proposal } from '../../pipeline/init.ts'
import { defineCommand, repoFlag } from '../command.ts'

function nextStep({ file, yaml, exists, written }: Proposal): string {
  if (written) return `Wrote ${file}. Commit it, since it is read from the base commit, then run \`mergeproof doctor\`.`
  if (exists) return `${file} exists already. ${yaml ? 'Copy what it lacks from this proposal.' : 'There is nothing to add.'}`
  return yaml ? `Save this as ${configFile} with \`mergeproof init --write\`.` : `It seems to need no ${configFile}. \`mergeproof doctor\` tries each gate.`
}

export default defineCommand({
  flags: { ...repoFlag, write: { type: 'boolean', help: `Save the proposal as ${configFile}, unless that exists` } },
  async run({ flags }) {
    const proposal = await init({ repo: flags.repo, write: Boolean(flags.write) })
    const { project: { toolchain, root, packageManager, generators }, ...rest } = proposal
    const detected = Object.keys(generators).join(', ')
    const found = `A ${toolchain} project${root && ` in ${root}`}, installed with ${packageManager.name}${detected && `; generators: ${detected}`}.`
    // Everything but the config is a comment, so that the output can be redirected into the file.
    const text = [`# ${found}\n# ${nextStep(proposal)}`, proposal.yaml.trimEnd()].filter(Boolean).join('\n\n')
    return { exit: 0, json: { ok: true, toolchain, root, packageManager: packageManager.name, ...rest }, text }
  },
})
