import { McpServer } from '@modelcontextprotocol/server'
import { serveStdio } from '@modelcontextprotocol/server/stdio'
import { z } from 'zod'
import { UserError } from '../core/errors.ts'
import { version } from '../core/version.ts'
import { applyToFolder } from '../pipeline/apply.ts'
import { verifyInBackground } from '../pipeline/background/client.ts'
import { reportFile } from '../pipeline/context.ts'
import { findSymbol, ticketContext } from '../pipeline/explore.ts'
import { withLocalStore } from '../pipeline/journal.ts'
import { narrateGates, narrateRun } from '../pipeline/narrate.ts'
import { type RunRequest, startRun } from '../pipeline/run.ts'
import { verify, type VerifyOptions } from '../pipeline/verify.ts'
import { ticketFromWords } from '../ticket/load.ts'
import { compactRun, compactSymbols, compactVerdict } from './compact.ts'
import { answering } from './tool.ts'

/** The user's choices. No tool takes a repository, a model, a cap or a waiver, so an agent cannot widen them. */
export interface McpOptions {
  repo: string
  waive?: string[]
  sandbox?: string
  /** Called for each run, so that the other tools need no model. */
  settings(): RunRequest['settings']
}

const instructions = 'Call `context` before you read files, `apply` to edit, and `verify` after each edit. A change is done only when `verify` with quick=false says ok.'

const editLanguage = `Edits the working tree, whole or not at all. A miss returns the nearest lines of the real file.

FILE: path/from/the/root.ts
<<<<<<< SEARCH
text that occurs exactly once
=======
its replacement
>>>>>>> REPLACE

Several blocks may follow one FILE line. An empty SEARCH creates a file. "DELETE: path" and "RENAME: old -> new" are lines of their own.`

const ticket = z.string().describe("The task's own words, with any acceptance criteria. Not a path.")
const base = z.string().optional().describe('A git ref. Default: HEAD.')
const reading = { readOnlyHint: true, openWorldHint: false }

function createServer({ repo, waive, sandbox, settings }: McpOptions): McpServer {
  const server = new McpServer({ name: 'mergeproof', version }, { instructions })
  let applying: Promise<unknown> = Promise.resolve()

  server.registerTool(
    'context',
    { description: 'A ranked map of the repository and the source that matters most for a task, in under 6,000 tokens.', inputSchema: z.strictObject({ ticket }), annotations: reading },
    (input, request) => answering(request, async () => (await ticketContext({ repo, ticket: await ticketFromWords(input.ticket) })).text),
  )

  server.registerTool(
    'symbol',
    {
      description: "A symbol's definition, its callers, and the tests and pages that a change to it can affect. Follows Vue templates and Nuxt's auto-imports.",
      inputSchema: z.strictObject({ name: z.string().min(1).describe('A function, type, store or component, such as useToasts or AppBadge.') }),
      annotations: reading,
    },
    ({ name }, request) =>
      answering(request, async () => {
        const reports = await findSymbol({ repo, name })
        if (reports.length === 0) throw new UserError('no-such-symbol', `Nothing outside the tests declares "${name}". Try \`context\` with a few words.`)
        return compactSymbols(reports)
      }),
  )

  server.registerTool(
    'apply',
    {
      description: editLanguage,
      inputSchema: z.strictObject({ edits: z.string(), dryRun: z.boolean().default(false).describe('Return the diff and write nothing.') }),
      annotations: { destructiveHint: true, openWorldHint: false },
    },
    (input, request) =>
      answering(request, async ({ signal }) => {
        // Agents call tools in parallel, and two edits of one file must not start from the same text.
        const applied = applying.then(() => (signal.throwIfAborted(), applyToFolder({ ...input, repo })))
        applying = applied.catch(() => {})
        return { ...(await applied) }
      }),
  )

  server.registerTool(
    'verify',
    {
      description: 'Judges the working tree against a base commit in a sandbox: pre-flight rules, lint, types, tests and a real browser. Only new findings fail.',
      inputSchema: z.strictObject({ base, quick: z.boolean().default(true).describe('Only what the change affects. False runs the full proof: all tests and a production build.') }),
      annotations: { readOnlyHint: true },
    },
    (input, request) =>
      answering(request, async ({ signal, say }) => {
        const options: VerifyOptions = { repo, waive, sandbox, signal, base: input.base, level: input.quick ? 'quick' : 'full', ...narrateGates(say) }
        return compactVerdict((await verifyInBackground(options)) ?? (await verify(options)))
      }),
  )

  server.registerTool(
    'run',
    {
      description: 'Has Mergeproof implement a ticket and prove it with blind tests. Adds a branch, and leaves the working tree alone. Takes minutes and spends money, up to the cap that the user set.',
      inputSchema: z.strictObject({ ticket, base }),
      annotations: { destructiveHint: false },
    },
    (input, request) =>
      answering(request, async ({ signal, say }) => {
        const wanted = { repo, base: input.base, ticket: await ticketFromWords(input.ticket), settings: settings() }
        const run = await withLocalStore((store) => startRun(store, wanted, { signal, ...narrateRun(say) }))
        return { ...compactRun(run), report: reportFile(run) }
      }),
  )
  return server
}

/** Serves until the client closes stdin or `signal` aborts. Either cancels the calls under way. */
export async function serveMcp(options: McpOptions, signal: AbortSignal, onError: (error: Error) => void): Promise<void> {
  const { promise: closed, resolve } = Promise.withResolvers<unknown>()
  const handle = serveStdio(() => createServer(options), { onerror: onError })
  process.stdin.once('end', resolve).once('close', resolve)
  signal.addEventListener('abort', resolve)
  await closed
  await handle.close()
}
