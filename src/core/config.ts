import { parse } from 'yaml'
import { z } from 'zod'
import { gateNames } from './diagnostic.ts'
import { messageOf, UserError } from './errors.ts'
import { upstreamSchema } from './scenario.ts'
import { type FileTree, readText } from './tree.ts'

const commands = z.array(z.string()).default([])
const strings = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]).transform(String)).default({})

/** A repository's own settings. Endpoints, keys and sandbox strength never come from here. */
export const configSchema = z.strictObject({
  version: z.literal(1).default(1),
  root: z.string().optional().describe("The app's folder, where a repository holds several."),
  setup: commands.describe('Shell commands that run offline after the install, for generated sources.'),
  env: strings.describe('Dummy variables for every command. Never real secrets.'),
  commands: z.partialRecord(z.enum(['lint', 'types', 'tests', 'format']), z.string()).default({}).describe('Commands that replace the detected ones.'),
  generators: z.record(z.string(), z.string()).default({}).describe('Named commands that a plan may ask for, beside the detected ones.'),
  urls: z.array(z.string()).default([]).describe('Sample URLs for dynamic routes.'),
  cookies: strings.describe('Cookies that the browser sends.'),
  seed: commands.describe('Shell commands that migrate and fill a fresh database before the app starts.'),
  users: z
    .record(z.string(), z.strictObject({ path: z.string(), body: z.json(), about: z.string().optional() }))
    .default({})
    .describe('Seeded users, each with the POST request that logs them in. Pages are rendered as the first.'),
  upstreams: z.array(upstreamSchema).default([]).describe('Canned answers for remote APIs.'),
  waive: z.array(z.string()).default([]).describe(`Gates (${gateNames.join(', ')}) or pre-flight codes that may fail. The evidence shows each.`),
})

export type Config = z.infer<typeof configSchema>

export const configFile = 'mergeproof.yaml'

export function readConfig(tree: FileTree): Config {
  try {
    return configSchema.parse(parse(readText(tree, configFile) ?? '') ?? {})
  } catch (error) {
    throw new UserError('bad-config', `${configFile} is not valid: ${error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error)}`)
  }
}
