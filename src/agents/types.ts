import type { z } from 'zod'
import type { Diagnostic } from '../core/diagnostic.ts'
import type { Plan } from '../core/plan.ts'
import type { ProjectModel } from '../core/project.ts'
import type { Ticket } from '../core/ticket.ts'
import type { Graph } from '../graph/types.ts'
import type { Role } from '../model/types.ts'

export type Author = Exclude<Role, 'planner' | 'arbiter'>

export interface Prompt {
  role: Role
  system: string
  parts: string[]
  schema?: z.ZodType
  spelledOut?: boolean
}

export type Ask = (prompt: Prompt) => Promise<string>

/** What an author works from. `graph` is over the tree that this author may see, and no more. */
export interface Desk {
  ticket: Ticket
  plan: Plan
  project: ProjectModel
  graph: Graph
}

/** One author's job: what it is told and shown, and what it may write. */
export interface Assignment extends Prompt {
  role: Author
  graph: Graph
  writable(path: string): boolean
}

/** Something for one author to mend. */
export interface Fault {
  author: Author
  /** What is wrong with work that was accepted. */
  diagnostics: Diagnostic[]
  /** The author's last reply, if it could not be applied. */
  refusal?: { reply: string; diagnostics: Diagnostic[] }
  /** A word from the arbiter or the repairer. */
  note?: string
}
