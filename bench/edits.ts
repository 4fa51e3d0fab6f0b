import { isTestCode } from '../src/core/paths.ts'
import { readText } from '../src/core/tree.ts'
import { impactOf } from '../src/graph/impact.ts'
import type { Graph } from '../src/graph/types.ts'

/** New texts by path. */
export type Edit = Record<string, string>

export const editKinds = ['component', 'shared type', 'server route', 'new composable'] as const
export type EditKind = (typeof editKinds)[number]

const maxRanked = 60

/** `count` of the paths, evenly spread from those that affect little to those that affect much. Those that reach no page are left out. */
function spread(graph: Graph, paths: string[], count: number): string[] {
  const step = Math.ceil(paths.length / maxRanked)
  const impacts = paths.filter((_, at) => at % step === 0).map((path) => ({ path, ...impactOf(graph, graph, [path]) }))
  const ranked = impacts.filter(({ pages }) => pages.length).toSorted((a, b) => a.pages.length + a.tests.length - b.pages.length - b.tests.length)
  return [...new Set(Array.from({ length: count }, (_, at) => ranked[Math.floor(((at + 0.5) / count) * ranked.length)]?.path ?? []).flat())]
}

/** Small, sound edits of one kind, each to a file of its own. Empty if the repository has no such file. A component's path must match `among`. */
export function editsOf(graph: Graph, kind: EditKind, count: number, among = /./): Edit[] {
  const textOf = (path: string) => readText(graph.tree, path)!
  function edit(paths: (string | undefined)[], place: RegExp, replacement: (at: number) => string): Edit[] {
    const fitting = [...new Set(paths)].filter((path) => path !== undefined).filter((path) => !isTestCode(path) && place.test(textOf(path)))
    return spread(graph, fitting, count).map((path, at) => ({ [path]: textOf(path).replace(place, replacement(at)) }))
  }
  const all = graph.components.length ? graph.components.map(({ path }) => path) : graph.tree.paths.filter((path) => path.endsWith('.vue'))
  const components = all.filter((path) => among.test(path ?? ''))
  if (kind === 'component') return edit(components, /(?<=<template>[^]*\sclass=")/, () => 'bench ')
  if (kind === 'shared type') return edit(graph.tree.paths.filter((path) => /(^|\/)(shared|types)\/.*(?<!\.d)\.ts$/.test(path)), /^export interface \w+ \{\n/m, () => '$&  bench?: string\n')
  if (kind === 'server route') return edit(graph.apiRoutes.map(({ path }) => path), /^export default define\w+\(.*=> \{\n/m, () => "$&  performance.mark('bench')\n")
  const folder = graph.autoImports.map(({ path }) => /^(.*\/)?composables\//.exec(path ?? '')?.[0]).find(Boolean)
  const uses = folder ? edit(components, /(?<=<script setup[^]*\n)<\/script>/, (at) => `useBench${at}()\n$&`) : []
  return uses.map((use, at) => ({ ...use, [`${folder}useBench${at}.ts`]: `export function useBench${at}() {\n  return ref(0)\n}\n` }))
}
