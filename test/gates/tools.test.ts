import { expect, test } from 'vitest'
import { changesOf, openVerifier } from '../support/verifier.ts'

const open = (manifest, files) => openVerifier({ from: '', files: { 'package.json': JSON.stringify({ name: 'app', private: true, ...manifest }), ...files } })

test('a bare Vue app gets our type checker and our runner, on its own copy of Vue', async () => {
  const counter = `<script setup lang="ts">
import { ref } from 'vue'
const count = ref(0)
</script>
<template><button @click="count++">{{ count }}</button></template>
`
  const counterTest = `import { mount } from '@vue/test-utils'
import { expect, test } from 'vitest'
import Counter from './Counter.vue'
test('counts', async () => {
  const counter = mount(Counter)
  await counter.trigger('click')
  expect(counter.text()).toBe('1')
})
`
  const { verifier, check } = await open({ type: 'module', dependencies: { vue: '3.5.49' } }, { 'src/Counter.vue': counter })
  expect(verifier.toolPackages()).toContain('@vue/test-utils')
  expect((await check({ 'src/Counter.test.ts': counterTest })).statuses).toMatchObject({ lint: 'not-applicable', types: 'passed', tests: 'passed' })
  const wrong = await verifier.typeErrors(changesOf({ 'src/Counter.vue': counter.replace('{{ count }}', '{{ count.size }}') }))
  expect(wrong).toMatchObject([{ code: 'TS2339', path: 'src/Counter.vue', line: 5 }])
})

test('node:test and oxlint', async () => {
  const sumTest = "import assert from 'node:assert'\nimport { describe, it } from 'node:test'\nimport { sum } from '../sum.js'\ndescribe('sum', () => { it('adds', () => assert.ok(sum(1, 2) === 3)) })\n"
  const manifest = { type: 'module', scripts: { test: 'node --test', lint: 'oxlint -D eqeqeq' }, devDependencies: { oxlint: '1.100.0' } }
  const { check } = await open(manifest, { 'sum.js': 'export const sum = (a, b) => a + b\n', 'test/sum.test.js': sumTest })
  expect((await check({ 'sum.js': 'export const sum = (a, b) => b + a\n' })).statuses).toMatchObject({ lint: 'passed', types: 'not-applicable', tests: 'passed' })
  const verdict = await check({ 'sum.js': 'export const sum = (a, b) => a == b\n', 'test/new.test.js': `${sumTest}import './absent.js'\n` })
  expect(verdict.found).toEqual(['lint eslint(eqeqeq) sum.js', 'tests suite-failed test/new.test.js', 'tests test-failed test/sum.test.js'])
  expect(verdict.diagnostics[2].test).toBe('sum > adds')
  expect(JSON.stringify(verdict)).not.toContain('assert.ok')
})

test('Jest and Biome', async () => {
  const sumTest = "const sum = require('./sum')\ntest('adds', () => { expect(sum(1, 2)).toBe(3) })\n"
  const { check } = await open({ devDependencies: { 'jest': '^30', '@biomejs/biome': '^2' } }, { 'sum.js': 'module.exports = (a, b) => a + b\n', 'sum.test.js': sumTest })
  const sound = await check({ 'sum.js': 'module.exports = (a, b) => b + a\n' }, { level: 'full' })
  expect(sound).toMatchObject({ statuses: { lint: 'passed', tests: 'passed' }, coverage: { base: 100, change: 100 } })
  const verdict = await check({ 'sum.js': 'module.exports = (a, b) => a == b\n' }, { level: 'full' })
  expect(verdict.found).toEqual(['lint lint/suspicious/noDoubleEquals sum.js', 'tests test-failed sum.test.js'])
  expect(verdict.tests[0].error).toMatchObject({ name: 'AssertionError', message: expect.stringContaining('Received: false') })
})

test('a legacy ESLint config, whose script tolerates no warning', async () => {
  const manifest = { scripts: { lint: 'eslint . --max-warnings 0' }, devDependencies: { eslint: '8.57.1' } }
  const { check } = await open(manifest, { '.eslintrc.json': '{ "root": true, "rules": { "eqeqeq": "warn" } }', '.eslintignore': 'vendor' })
  const loose = 'var same = 1 == 2\n'
  expect((await check({ 'a.js': loose, 'vendor/b.js': loose, 'README.md': '# Hello' })).found).toEqual(['lint eqeqeq a.js'])
})
