import { criteriaHeading, labelLevel, type Line } from './outline.ts'

const bullet = /^(\s*)(?:(?:[-*+–—]|\(?\d+[.)]|[a-z]\)|AC[- ]?\d+[:.)]?)\s+(\[[ xX]?\](?:\s+|$))?|[•◦▪·]\s*|(\[[ xX]?\]\s+|[☐☑☒✅]\s*)|(?:[-*+]|\d+[.)])$)/
const step = /^(given|when|then|and|but)\b/i
const notCriteria = /checklist|validations|out of scope|non-goals|before submitting|code of conduct/

interface Item {
  text: string
  checkbox: boolean
}

/** A list's outermost items. Wrapped lines and nested items join the item that they belong to. */
function listItems(lines: Line[]): Item[] {
  const items: Item[] = []
  let open: { item: Item; indent: number } | undefined
  for (const [index, { text, heading }] of lines.entries()) {
    const marker = heading ? null : bullet.exec(text)
    const indent = text.search(/\S/)
    const content = text.slice(marker?.[0].length).trim()
    const checkbox = Boolean(marker?.[2] ?? marker?.[3])
    if (marker && (!open || indent <= open.indent + 1 || (checkbox && !open.item.checkbox))) {
      open = { item: { text: content, checkbox }, indent }
      items.push(open.item)
    } else if (open && text && !heading && (indent > open.indent || lines[index - 1]?.text)) {
      open.item.text += `${marker && !/[:.;]$/.test(open.item.text) ? ';' : ''} ${content}`
    } else if (text) open = undefined
  }
  return items.filter(({ text }) => text)
}

/** Each run of Given/When/Then steps as one criterion, and the lines that are part of none. */
function scenarios(lines: Line[]): { found: string[]; others: Line[] } {
  const runs: { steps: string[]; lines: Line[]; concluded: boolean }[] = []
  let run: (typeof runs)[number] | undefined
  for (const line of lines.filter(({ text }) => text)) {
    const text = line.text.replace(bullet, '').replaceAll('**', '').replace(/^[\s#>]+/, '').replace(/\s+/g, ' ')
    const keyword = /^scenario\b.{0,12}:/i.test(text) ? 'scenario' : step.exec(text)?.[1]?.toLowerCase()
    // A whole scenario on one line is one list item: it neither joins a run nor takes in the next item.
    const isWhole = /^(given|when)\b.*\bthen\b/i.test(text)
    const startsAnew = keyword === 'given' && !run?.steps.at(-1)?.match(/^(scenario|given|and)\b/i)
    const opens = keyword === 'scenario' || startsAnew || ((keyword === 'given' || keyword === 'when') && (!run || run.concluded))
    if (isWhole && bullet.test(line.text)) run = undefined
    else if (opens) runs.push((run = { steps: [], lines: [], concluded: false }))
    else if (!keyword && !/^\s{2}|^\||^Examples:/.test(bullet.test(line.text) ? '' : line.text)) run = undefined
    if (!run) continue
    run.steps.push(keyword === 'scenario' ? `${text}:` : text)
    run.lines.push(line)
    run.concluded ||= keyword === 'then' || (isWhole && keyword === 'given')
  }
  const complete = runs.filter(({ concluded }) => concluded)
  const used = new Set(complete.flatMap((each) => each.lines))
  return { found: complete.map(({ steps }) => steps.join(' ')), others: lines.filter((line) => !used.has(line)) }
}

/** The lines under headings that `wanted` accepts, and the rest. */
function sections(lines: Line[], wanted: RegExp): { inside: Line[]; outside: Line[] } {
  const [inside, outside]: [Line[], Line[]] = [[], []]
  let level: number | undefined
  for (const line of lines) {
    const { heading } = line
    if (heading && wanted.test(heading.name)) {
      level = heading.level
      inside.push({ text: heading.level === labelLevel ? heading.rest : '' })
      continue
    }
    const isScenario = heading && /^(scenario|given|when|then|examples)\b/.test(heading.name)
    if (heading && level && !isScenario && (heading.level <= level || /^notes?$/.test(heading.name) || notCriteria.test(heading.name))) level = undefined
    const side = level ? inside : outside
    side.push(line)
  }
  return { inside, outside }
}

/** The criteria in lines that hold nothing else: scenarios and list items, or failing those each line. */
export function listedCriteria(lines: Line[]): string[] {
  const { found, others } = scenarios(lines)
  const listed = [...listItems(others).map(({ text }) => text), ...found]
  if (listed.length > 0) return listed
  const prose = lines.filter(({ text, heading }) => !heading && !bullet.test(text)).map(({ text }) => text.trim())
  // A line that starts in lower case continues the one before it.
  return prose.join('\n').split(/\n\n|\n(?!\p{Ll})/u).map((text) => text.replaceAll('\n', ' ').trim()).filter((text) => /\p{L}/u.test(text))
}

/** A body's criteria: those under a heading for them, or else its checkboxes and scenarios. */
export function findCriteria(lines: Line[]): string[] {
  const listed = listedCriteria(sections(lines, criteriaHeading).inside)
  if (listed.length > 0) return listed
  const { found, others } = scenarios(sections(lines, notCriteria).outside)
  return [...listItems(others).filter(({ text, checkbox }) => checkbox || /^given\b.*\bthen\b/i.test(text)).map(({ text }) => text), ...found]
}
