import { expect, test } from 'vitest'
import { changesOf, libraryFile, openVerifier } from '../support/verifier.ts'

test('an ESLint preset that offers to install a plugin is not left waiting for an answer', async () => {
  const asking = `${libraryFile('eslint.config.js')}\nif (process.stdout.isTTY !== false) await new Promise(() => {})\n`
  const { check } = await openVerifier({ files: { 'eslint.config.js': asking } })
  expect((await check({ 'src/same.ts': 'export const same = (a: number, b: number) => a == b\n' })).found).toEqual(['lint eqeqeq src/same.ts'])
})

const component = (name) => `<script setup lang="ts">\nconst count = 1\n</script>\n<template>{{ count.${name} }}</template>\n`

function openVueApp(vueTsc) {
  const files = {
    'package.json': JSON.stringify({ devDependencies: { 'vue': '3.3.4', 'vue-tsc': vueTsc, 'typescript': '5.2.2' } }),
    'tsconfig.json': JSON.stringify({ compilerOptions: { strict: true, skipLibCheck: true, jsx: 'preserve', module: 'esnext', moduleResolution: 'bundler', lib: ['es2020'] } }),
    'Count.vue': component('toFixed()'),
  }
  return openVerifier({ from: '', files })
}

test('a repository with vue-tsc 1 still gets its templates checked', async () => {
  const { verifier } = await openVueApp('1.8.10')
  expect(await verifier.typeErrors(changesOf({ 'Count.vue': component('size') }))).toMatchObject([{ code: 'TS2339', path: 'Count.vue', line: 4 }])
})

test('a vue-tsc that throws on every component is no pass', async () => {
  const { check } = await openVueApp('3.4.5')
  expect((await check({ 'Count.vue': component('size') })).statuses.types).toBe('unverified')
})
