import { isParseable, parseFile } from '../syntax/parse.ts'

interface Comment {
  text: string
  offset: number
}

const maxLength = 120
const dots = String.raw`(?:\.{3,}|…)`
const subject = String.raw`(?:code|file|content|implementation|logic|function|method|class|component|template|script|style|import|export|prop|field|route|test|markup|config|handler|line|body|module|setup|option|action|getter|case|column)(?:e?s)?`
const others = String.raw`(?:(?:the|all|your|keep) )?(?:(?:rest|remainder) of(?: the| your)?|existing|remaining|previous|original|unchanged|other)`
const same = String.raw`(?:(?:(?:remains?|stays?|is|are) )?(?:unchanged|(?:the )?same(?: as (?:before|above))?|as before|as is|omitted)|(?:goes |go )?here)`

/** Each must describe a whole comment, so that prose which only uses these words passes. */
const placeholders = [
  `${dots}`,
  `${dots} ?(?:${others}|rest|same|more|omitted|snip|etc)\\b.*`,
  `${dots} ?(?:[\\w-]+ ){0,2}(?:${subject}|${same})`,
  `${dots}.*${dots}`,
  `${others}(?: [\\w-]+){0,3} ?${dots}`,
  `${others} (?:[\\w-]+ )?${subject},? ${same}`,
  `(?:the )?(?:rest|remainder) of (?:the |your )?(?:[\\w-]+ )?${subject}`,
  `(?:keep )?(?:existing|unchanged) code`,
  `(?:(?:the )?rest|everything else|${subject}) ${same}`,
  `(?:unchanged|same as before)`,
  `(?:[\\w-]+ ){0,4}(?:omitted|truncated|elided) for brevity`,
].map((pattern) => new RegExp(`^${pattern}(?:\\.| ?${dots})?$`, 'i'))

const isPlaceholder = (comment: string): boolean => comment.length <= maxLength && placeholders.some((pattern) => pattern.test(comment))

const wording = (comment: string): string => comment.replace(/[*/()[\]]/g, ' ').replace(/\s+/g, ' ').trim()

const markup = /<!--(.{1,200}?)-->/gs
const slashes = /\/\*([^]{1,200}?)\*\/|(?<![:/])\/\/(.*)/g
const hashes = /(?:^|\s)#(.*)/gm

function patternsFor(path: string): RegExp[] {
  if (/\.(md|mdx|mdc|txt|rst)$/.test(path)) return [markup]
  if (/\.(vue|html?|svg|xml)$/.test(path)) return [markup, slashes]
  return /\.(py|ya?ml|sh|toml|rb)$|Dockerfile$/.test(path) ? [hashes] : [slashes]
}

function placeholdersIn(path: string, text: string): Comment[] {
  const suspects = patternsFor(path)
    .flatMap((pattern) => [...text.matchAll(pattern)])
    .map((match) => ({ text: wording(match[1] ?? match[2] ?? ''), offset: match.index }))
    .filter((comment) => isPlaceholder(comment.text))
  if (suspects.length === 0 || !isParseable(path)) return suspects

  // In a script, the parser knows a comment from a string that looks like one.
  const { scripts } = parseFile(path, text)
  const real = new Set(scripts.flatMap(({ offset, result }) => result.comments.map(({ start }) => offset + start)))
  const parsed = scripts.filter(({ result }) => result.errors.length === 0)
  return suspects.filter(({ offset }) => real.has(offset) || !parsed.some((script) => offset >= script.offset && offset < script.offset + script.text.length))
}

/** A comment that stands in for code, such as `// ... rest unchanged`, that `after` has and `before` had not. */
export function newElision(path: string, before: string, after: string): Comment | undefined {
  const found = placeholdersIn(path, after)
  if (found.length === 0) return undefined
  const old = Map.groupBy(placeholdersIn(path, before), ({ text }) => text)
  return found.find(({ text }) => !old.get(text)?.pop())
}
