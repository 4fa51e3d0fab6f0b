import { isTestCode, isTestFile } from '../core/paths.ts'
import type { Answer, Answers, Target } from './answers.ts'
import { memoise } from './facts/cache.ts'
import type { Edge, FileFacts } from './types.ts'

type Ask = (question: keyof Answers, name: string, detail?: string) => Answer

interface Linked {
  edges: readonly Edge[]
  asked: { question: keyof Answers; name: string; detail: string; answer: Answer }[]
}

const edgeKinds = { value: 'imports', type: 'imports', call: 'calls', extends: 'extends', implements: 'implements' } as const

function edgesOf(path: string, facts: FileFacts, ask: Ask): Edge[] {
  const edges: Edge[] = []
  const known = new Map<string | undefined, Edge[]>()

  function add(kind: Edge['kind'], { symbol, line }: { symbol?: string; line: number }, to: Target | undefined, auto = false): void {
    if (!to || (to.path === path && to.symbol === symbol)) return
    const siblings = known.get(symbol) ?? []
    for (const edge of siblings) if (edge.kind === kind && edge.to.symbol === to.symbol && edge.to.path === to.path) return
    const edge = { kind, from: { path, symbol }, to, line, auto }
    if (siblings.push(edge) === 1) known.set(symbol, siblings)
    edges.push(edge)
  }

  const component = memoise((name) => ask('component', name)[0])
  const autoImport = memoise((name) => {
    const [provider, origin] = ask('autoImport', name)
    // The barrel that makes the name an auto-import matters too: an edit there can take the name away.
    if (origin?.path !== provider?.path) add('imports', { line: 1 }, provider, true)
    return origin
  })

  const bindings = new Map<string, Target | undefined>()
  for (const { name } of facts.symbols) bindings.set(name, { path, symbol: name })
  for (const fact of facts.imports) {
    const [file] = ask('file', fact.specifier)
    add('imports', fact, file)
    for (const { imported, local } of fact.names) {
      const provided = fact.specifier === '#components' ? component(imported) : fact.specifier === '#imports' ? autoImport(imported) : undefined
      const target = file ? ask('origin', imported, file.path)[0] : provided
      bindings.set(local, target)
      add('imports', fact, target)
    }
  }
  for (const pattern of facts.globs) for (const file of ask('glob', pattern)) add('imports', { line: 1 }, file)

  for (const reference of facts.bound) {
    const target = bindings.get(reference.name)
    const throughNamespace = target && !target.symbol && reference.member ? ask('origin', reference.member, target.path)[0] : undefined
    add(edgeKinds[reference.role], reference, throughNamespace ?? target)
  }
  for (const reference of facts.free) add(edgeKinds[reference.role], reference, autoImport(reference.name), true)
  for (const tag of facts.tags) add('renders', tag, tag.local ? bindings.get(tag.local) : component(tag.name), !tag.local)
  for (const fetch of facts.fetches) {
    if (fetch.url?.startsWith('/')) for (const route of ask('route', fetch.url, fetch.method)) add('fetches-route', fetch, route, true)
  }
  if (isTestFile(path)) for (const { to, line, auto } of edges.filter((edge) => !isTestCode(edge.to.path))) add('tests', { line }, { path: to.path }, auto)
  return edges
}

const linkedByFacts = new WeakMap<FileFacts, Linked>()

const isSame = (a: Answer, b: Answer): boolean => a === b || (a.length === b.length && a.every(({ path, symbol }, at) => path === b[at]!.path && symbol === b[at]!.symbol))

/**
 * A file's edges, with every name followed to the place where it is declared.
 * They depend only on its facts and its answers, so they hold in any tree that gives the same answers.
 */
export function linkFile(answers: Answers, path: string, facts: FileFacts): readonly Edge[] {
  const earlier = linkedByFacts.get(facts)
  if (earlier?.asked.every(({ question, name, detail, answer }) => isSame(answer, answers[question](name, detail)))) return earlier.edges
  const asked: Linked['asked'] = []
  const edges = edgesOf(path, facts, (question, name, detail = '') => {
    const answer = answers[question](name, detail)
    asked.push({ question, name, detail, answer })
    return answer
  })
  linkedByFacts.set(facts, { edges, asked })
  return edges
}
