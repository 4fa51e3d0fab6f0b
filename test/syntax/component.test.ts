import { parse } from '@vue/compiler-sfc'
import * as fc from 'fast-check'
import { expect, it } from 'vitest'
import { blocksOf } from '../../src/syntax/component.ts'

const attributes = fc.oneof(
  { weight: 4, arbitrary: fc.constantFrom('', ' setup', ' lang="ts"', ' setup lang="tsx" generic="T"', ' scoped') },
  fc.constantFrom(' src="a"', ' setup src="a"', ' setup=""', ' v-setup', ' :lang="a"', ' lang="pug"', ' lang', ' lang="a" lang="ts"', ' functional', ' vars="a"', ' /'),
)
const content = fc.oneof({ weight: 3, arbitrary: fc.constantFrom('\n a &amp; b\r\n', ' <p v-if="a">{{ b }}</p> ') }, fc.constantFrom('', ' \n', '<!-- a -->', '<p>'))
const block = fc.tuple(fc.constantFrom('template', 'script', 'script', 'style', 'i18n'), attributes, content).map(([tag, rest, inner]) => `<${tag}${rest}>${inner}</${tag}>`)

it('reads a component as compiler-sfc does', () => {
  const essentials = (scripts) => scripts.filter(Boolean).map(({ content, lang, loc, setup }) => [content, lang || undefined, loc, Boolean(setup)])
  const agrees = fc.property(fc.array(block, { maxLength: 3 }), (blocks) => {
    const text = blocks.join('\n')
    const { descriptor, errors } = parse(text, { filename: 'a.vue', sourceMap: false, templateParseOptions: { prefixIdentifiers: false } })
    const own = blocksOf('a.vue', text)
    expect(essentials(own.scripts)).toEqual(essentials([descriptor.script, descriptor.scriptSetup]))
    expect(own.template).toEqual(descriptor.template?.ast)
    expect(own.errors.map(({ message }) => message)).toEqual(errors.map(({ message }) => message))
  })
  fc.assert(agrees, { seed: 1, numRuns: 500 })
})
