import { type ElementNode, NodeTypes } from '@vue/compiler-core'
import type { Plan } from '../../core/plan.ts'
import { pairOff } from '../introduced.ts'
import { elementsAround, type Prop, propName, propValue } from '../markup.ts'
import { type Source, squeeze } from '../source.ts'
import type { Finding, Patch, Rule } from '../types.ts'

const isHandler = (prop: Prop): boolean => propName(prop).startsWith('@') && propValue(prop) !== ''
const isAria = (prop: Prop): boolean => /^(aria-|role$)/.test(propName(prop))

const contentOf = ({ children }: ElementNode): string => squeeze(children.map(({ loc }) => loc.source).join(''))
const plainProps = ({ props }: ElementNode): string => props.filter((prop) => !isHandler(prop) && !isAria(prop)).map(({ loc }) => squeeze(loc.source)).sort().join()

/** Elements that are recognisably the same on both sides. One that was rewritten or removed is a choice, not a slip. */
function survivors(before: Source, after: Source): [ElementNode, ElementNode][] {
  const pairs: [ElementNode, ElementNode][] = []
  const identities = [
    (element: ElementNode) => squeeze(element.loc.source),
    (element: ElementNode) => `${element.tag} ${plainProps(element)} ${contentOf(element)}`,
    (element: ElementNode) => (plainProps(element) ? `${element.tag} ${plainProps(element)}` : undefined),
    (element: ElementNode) => (contentOf(element) ? `${element.tag} ${contentOf(element)}` : undefined),
  ]
  pairOff(before.syntax.elements, after.syntax.elements, identities, (old, now) => pairs.push([old, now]))
  return pairs
}

/** True if something else on the element, or around it, now does the job. */
function isReplaced(after: Source, old: ElementNode, now: ElementNode, prop: Prop): boolean {
  const gained = now.props.map(propName).filter((name) => !old.props.map(propName).includes(name))
  if (gained.some((name) => (isHandler(prop) ? /^(@|v-(on|bind|model)$|to$|href$|type$|for$)/ : /^(aria-|v-bind$|role$|id$|title$|alt$|label$)/).test(name))) return true
  if (propName(prop) !== 'aria-label') return false
  // A sign such as × names nothing.
  const hasText = ({ children }: ElementNode): boolean =>
    children.some((child) => (child.type === NodeTypes.ELEMENT ? hasText(child) : child.type !== NodeTypes.COMMENT && /\p{L}/u.test(child.loc.source.replace(/&#?\w+;/g, ''))))
  return (hasText(now) && !hasText(old)) || elementsAround(after.syntax, now.loc.start.offset).some(({ tag }) => tag === 'label')
}

function countOf(sources: (Source | undefined)[], prop: Prop): number {
  const same = (other: Prop) => squeeze(propValue(other)) === squeeze(propValue(prop)) && (isHandler(prop) || propName(other) === propName(prop))
  return sources.flatMap((source) => source?.syntax.elements ?? []).flatMap(({ props }) => props.filter(same)).length
}

function isPlanned({ summary, criteria, targets }: Plan, path: string, prop: Prop): boolean {
  const purpose = targets.find((target) => target.path === path)?.purpose ?? ''
  const text = [summary, purpose, ...criteria.map((criterion) => criterion.text)].join('\n').toLowerCase()
  const words = [propName(prop).replace('@', ''), ...(isHandler(prop) ? (/\w{4,}/.exec(propValue(prop)) ?? []) : [])]
  return /\b(remove|drop|replace|instead|no longer)/.test(text) && words.some((word) => text.includes(word.toLowerCase()))
}

/** A handler whose function went with it, or is now called from the script, was taken away on purpose. */
function wasRetired(before: Source, after: Source, prop: Prop): boolean {
  const name = /[\w$]+/.exec(propValue(prop))?.[0] ?? ''
  const inScript = ({ syntax }: Source) => syntax.named(name).filter((node) => syntax.blockOf(node) !== 'template').length
  return isHandler(prop) && inScript(before) !== inScript(after)
}

function droppedIn({ files, run }: Patch, before: Source, after: Source): Finding[] {
  return survivors(before, after).flatMap(([old, now]) =>
    old.props
      .filter((prop) => (isHandler(prop) || isAria(prop)) && !now.props.some((other) => propName(other) === propName(prop)))
      .filter((prop) => !isReplaced(after, old, now, prop) && countOf(files.map((pair) => pair.after), prop) < countOf(files.map((pair) => pair.before), prop))
      .filter((prop) => !wasRetired(before, after, prop) && !(run && isPlanned(run.plan, after.path, prop)))
      .map((prop) => ({
        code: isHandler(prop) ? 'dropped-handler' : 'dropped-aria',
        path: after.path,
        line: now.loc.start.line,
        message: `<${now.tag}> has lost \`${prop.loc.source}\`, and nothing takes its place. Put it back.`,
      })),
  )
}

export const droppedAttributes: Rule = (patch) => patch.files.flatMap(({ before, after }) => (before && after?.path.endsWith('.vue') && after.syntax.parsed ? droppedIn(patch, before, after) : []))
