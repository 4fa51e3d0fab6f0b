import { keyOf, sha256 } from '../core/hash.ts'
import { isLocked } from '../core/paths.ts'
import { defaultTimeoutMs } from '../sandbox/limits.ts'
import type { Box, CommandOptions, GuestProcess } from '../sandbox/types.ts'
import { type Command, finishEarly, startEarly } from '../toolchains/early-command.ts'
import type { BoxRequest } from '../workspace/types.ts'
import type { Revision } from './gate.ts'
import { maxSpares } from './limits.ts'
import { hasRoom } from './memory.ts'
import type { Loan } from './residents.ts'

/** A box as a full proof last asked for it, and the commands in it that can start early. */
interface Recipe {
  options: BoxRequest
  commands: Map<string, Command>
  /** Its commands do not get through their warm-up here. */
  broken?: boolean
  spare?: Spare
}

interface Spare {
  fit: string
  box: Promise<Box>
  /** Absent until all have warmed up. */
  waiting?: Map<string, GuestProcess>
}

/** Fresh boxes that are opened ahead of the next full proof, with its tools loaded. None of the repository's code has run in one, and each serves once. */
export interface Spares {
  open(revision: Revision, name: string, options: BoxRequest): Promise<Loan>
  /** Opens those that the last full proofs needed, for trees like this one. */
  refill(revision: Revision): Promise<void>
  /** Closes those that are still warming up, since a verdict needs the cores, or all. False if there was none. */
  drop(which: 'unready' | 'all'): Promise<boolean>
}

const lockedChanges = ({ changes }: Revision) => changes.filter(({ path }) => isLocked(path))

/** What is settled when a box opens. Undefined if a config has changed: a tool may have read it while warming up. */
async function fitOf(revision: Revision): Promise<string | undefined> {
  const [{ key }, { config }] = await Promise.all([revision.environment(), revision.shape()])
  return config ? undefined : keyOf(key, lockedChanges(revision).map(({ path, mode, content }) => [path, mode, content && sha256(content)]))
}

/** Notes the commands that could start early, and hands out those that have. */
function withHeadStarts(box: Box, { commands }: Recipe, waiting?: Spare['waiting']): Box {
  function take(argv: string[], { headStart, cwd, env }: CommandOptions): GuestProcess | undefined {
    if (!headStart) return undefined
    const key = keyOf(argv, cwd, env)
    const child = waiting?.get(key)
    waiting?.delete(key)
    commands.set(key, { argv, cwd, env })
    return child
  }
  return {
    ...box,
    spawn: (argv, options = {}) => take(argv, options) ?? box.spawn(argv, options),
    exec(argv, options = {}) {
      const child = take(argv, options)
      return child ? finishEarly(box, child, { input: options.input, timeoutMs: options.timeoutMs ?? defaultTimeoutMs }) : box.exec(argv, options)
    },
  }
}

async function close(recipe: Recipe): Promise<void> {
  const { spare } = recipe
  recipe.spare = undefined
  await spare?.box.then((box) => box.close(), () => {})
}

async function fill(recipe: Recipe, revision: Revision, fit: string): Promise<void> {
  const spare: Spare = { fit, box: revision.environment().then(({ openBox }) => openBox({ ...recipe.options, changes: lockedChanges(revision) })) }
  await Promise.all([close(recipe), (recipe.spare = spare).box.then(async (box) => {
    const waiting = new Map(await Promise.all([...recipe.commands].map(async ([key, command]) => [key, await startEarly(box, command)] as const)))
    for (const [key, { exited }] of waiting) void exited.then(() => waiting.delete(key))
    spare.waiting = waiting
  })]).catch(() => {
    if (recipe.spare !== spare) return undefined
    recipe.broken = true
    return close(recipe)
  })
}

export function createSpares(signal: AbortSignal): Spares {
  const recipes = new Map<string, Recipe>()
  return {
    async open(revision, name, options) {
      const key = keyOf(name, options)
      const recipe: Recipe = recipes.get(key) ?? { options, commands: new Map() }
      recipes.delete(key)
      recipes.set(key, recipe)
      recipe.commands = new Map()
      const fit = await fitOf(revision)
      const { spare } = recipe
      const loanOf = (box: Box, waiting?: Spare['waiting']): Loan => ({ box: withHeadStarts(box, recipe, waiting), reused: Boolean(waiting), giveBack: () => box.close() })
      if (spare?.waiting && spare.fit === fit) {
        recipe.spare = undefined
        const box = await spare.box
        if (await box.write(revision.changes.filter(({ path }) => !isLocked(path))).then(() => true, () => false)) return loanOf(box, spare.waiting)
        await box.close()
      }
      await close(recipe)
      return loanOf(await (await revision.environment()).openBox({ ...options, changes: revision.changes }))
    },

    async refill(revision) {
      const fit = await fitOf(revision)
      const latest = [...recipes.values()].filter(({ commands, broken }) => commands.size > 0 && !broken).slice(-maxSpares)
      const wanted = latest.filter(({ spare }) => spare?.fit !== fit)
      const fitting = wanted.filter((_, at) => hasRoom(at + 2))
      await Promise.all([...recipes.values()].filter((recipe) => !latest.includes(recipe)).map(close))
      if (fit && !signal.aborted) await Promise.all(fitting.map((recipe) => fill(recipe, revision, fit)))
    },

    async drop(which) {
      const open = [...recipes.values()].filter(({ spare }) => spare && (which === 'all' || !spare.waiting))
      await Promise.all(open.map(close))
      return open.length > 0
    },
  }
}
