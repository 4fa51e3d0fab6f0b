import type { Node } from 'oxc-parser'
import { isTestCode } from '../../core/paths.ts'
import type { Plan } from '../../core/plan.ts'
import { contains } from '../flow.ts'
import { isGenerated } from '../generated.ts'
import { introduced } from '../introduced.ts'
import type { Source } from '../source.ts'
import type { Syntax } from '../syntax.ts'
import type { FilePair, Occurrence, Rule } from '../types.ts'

const typeDirective = /^[\s/*]*(@ts-(?:ignore|nocheck|expect-error))\b(?!.*\n.*\w)/
const templateDirective = /^\s*(@vue-(?:ignore|skip|expect-error))\b/
const lintDirective = /^\s*((?:eslint|oxlint)-disable(?:-next-line|-line)?(?=\s|$)|biome-ignore(?:-all|-start)?(?= lint)|nosemgrep\b|eslint(?=\s+[\w@/"'-]+\s*:[\s"'[]*(?:off|warn|0|1)\b))([^]*)/
const coverageDirective = /^\s*((?:istanbul|[cv]8) ignore(?! (?:stop|end))|node:coverage (?:disable|ignore))\b/

/** In `T extends (...args: any[]) => any`, no value gets the type. */
function isConstraint(syntax: Syntax, node: Node): boolean {
  return syntax.ancestorsOf(node).some((outer) => {
    const constraint = outer.type === 'TSTypeParameter' ? outer.constraint : outer.type === 'TSConditionalType' ? outer.extendsType : undefined
    return constraint && constraint !== node && contains(constraint, node)
  })
}

function anyTypes(source: Source): Occurrence[] {
  if (isTestCode(source.path)) return []
  const message = '`any` turns type checking off. Give the real type, or use `unknown` and narrow it.'
  const found = source.syntax.all('TSAnyKeyword').filter((node) => !isConstraint(source.syntax, node))
  return found.map((node) => ({ code: 'explicit-any', key: '', line: source.lineOf(node), message }))
}

function directives(source: Source): Occurrence[] {
  return source.syntax.comments.flatMap(({ text, offset, inMarkup }): Occurrence[] => {
    const line = source.lineOf(offset)
    const type = (inMarkup ? templateDirective : typeDirective).exec(text)?.[1]
    // A test may state that a wrong call does not compile.
    if (type && !(type.endsWith('expect-error') && isTestCode(source.path))) {
      return [{ code: 'type-suppression', key: type === '@ts-nocheck' ? type : '', line, message: `\`${type}\` hides type errors. Remove it and fix the types.` }]
    }
    const [, lint, rest = ''] = lintDirective.exec(text) ?? []
    if (lint) {
      const message = `\`${lint}\` hides lint findings. Remove it and change the code that the rule objects to.`
      const names = rest.split(/\s--|:\s/)[0]!.split(',')
      // Rules are renamed from one preset to the next: `@typescript-eslint/x` becomes `ts/x`.
      return names.map((name) => ({ code: 'lint-suppression', key: `${lint.endsWith('line')} ${name.trim().split('/').at(-1)}`, line, message }))
    }
    const coverage = coverageDirective.exec(text)?.[1]
    return coverage ? [{ code: 'coverage-suppression', key: '', line, message: `\`${coverage}\` hides code from coverage. Remove it.` }] : []
  })
}

/** What a generator writes is not the author's to mend. In a run, the authors' own files are the plan's targets. */
function isToolOutput({ before, after }: FilePair, plan?: Plan): boolean {
  if (before) return isGenerated(before)
  return Boolean(plan?.generators.length && after && isGenerated(after) && !plan.targets.some(({ path }) => path === after.path))
}

export const silencing: Rule = ({ files, run }) => introduced(files.filter((pair) => !isToolOutput(pair, run?.plan)), (source) => [...anyTypes(source), ...directives(source)])
