import { readConfig } from '../core/config.ts'
import { redact } from '../core/redact.ts'
import type { Ticket } from '../core/ticket.ts'
import { type Context, selectContext } from '../graph/context.ts'
import { withSourceFrames } from '../graph/localise/frames.ts'
import { describeSymbol, type SymbolReport } from '../graph/symbol.ts'
import type { Graph } from '../graph/types.ts'
import { detectProject } from '../toolchains/detect.ts'
import { indexProject } from '../toolchains/index-project.ts'
import { openFolder } from '../workspace/folder.ts'
import { readHistory } from '../workspace/history.ts'

export type { Context, SymbolReport }

async function indexFolder(repo: string): Promise<{ root: string; graph: Graph }> {
  const { root, tree, prefix } = await openFolder(repo)
  return { root, graph: indexProject(tree, detectProject(tree, readConfig(tree), prefix)) }
}

/** What the planner would be shown of the working tree that holds `repo`. Needs no model and no install. */
export async function ticketContext({ repo, ticket }: { repo: string; ticket: Ticket }): Promise<Context> {
  const { root, graph } = await indexFolder(repo)
  const context = selectContext(graph, withSourceFrames(ticket, graph.tree, graph.project.root), await readHistory(root))
  return { ...context, text: redact(context.text) }
}

/** The definition, callers and blast radius of each declaration of `name` in the working tree. Empty if there is none. */
export async function findSymbol({ repo, name }: { repo: string; name: string }): Promise<SymbolReport[]> {
  return describeSymbol((await indexFolder(repo)).graph, name).map((report) => ({ ...report, definition: redact(report.definition) }))
}
