<script setup lang="ts">
import { computed, onScopeDispose, ref } from 'vue'
import type { Entry } from '../../src/pipeline/entries.ts'
import type { RunSummary } from '../../src/pipeline/summary.ts'
import { statusTones, type Tone } from '../lib/words.ts'
import { layOut, type NodeName, nodeOf, nodeSize } from './graph.ts'

const props = defineProps<{ run: RunSummary; entries: Entry[] }>()

const narrow = matchMedia('(width < 720px)')
const isUpright = ref(narrow.matches)
const turn = () => (isUpright.value = narrow.matches)
narrow.addEventListener('change', turn)
onScopeDispose(() => narrow.removeEventListener('change', turn))

const graph = computed(() => layOut(isUpright.value))
const moves = computed(() => props.entries.filter((entry) => entry.type === 'transition'))
const went = (from: NodeName, to: NodeName) => moves.value.some((move) => move.state === from && nodeOf(move.to) === to)

function lookOf(name: NodeName): { label: string; tone?: Tone; says: string } {
  const { status, state, repairs } = props.run
  if (name === 'shipped' || name === 'stopped') {
    const isReached = status !== 'running' && status !== 'interrupted' && nodeOf(status) === name
    return isReached ? { label: status, tone: statusTones[status], says: 'reached' } : { label: name === 'stopped' ? 'hand-over' : name, says: 'not reached' }
  }
  const visits = moves.value.filter((move) => move.state === name)
  const count = name === 'repair' ? repairs : visits.length
  const label = count > 1 ? `${name} ×${count}` : name
  if (name === state && status === 'running') return { label, tone: 'live', says: 'running' }
  if (name === state && status !== 'shipped') return { label, tone: statusTones[status], says: 'stopped here' }
  if (visits.length === 0) return { label, says: 'not reached' }
  return visits.at(-1)!.event === 'faulty' ? { label, tone: 'bad', says: 'found faults' } : { label, tone: 'good', says: 'done' }
}

const nodes = computed(() => graph.value.nodes.map((node) => ({ ...node, ...lookOf(node.name) })))
</script>

<template>
  <section class="card" aria-label="States">
    <svg :viewBox="`0 0 ${graph.size.join(' ')}`" :style="{ maxWidth: `${graph.size[0]}px` }" role="list">
      <marker v-for="kind in ['idle', 'taken']" :id="`head-${kind}`" :key="kind" :class="kind" viewBox="0 0 8 8" refX="6" refY="4" markerWidth="5" markerHeight="5" orient="auto-start-reverse">
        <path d="M0 0 8 4 0 8z" />
      </marker>
      <path
        v-for="{ from, to, path, isTwoWay } in graph.edges"
        :key="`${from} ${to}`"
        :d="path"
        class="edge"
        :class="went(from, to) || went(to, from) ? 'taken' : 'idle'"
        :marker-start="isTwoWay ? `url(#head-${went(to, from) ? 'taken' : 'idle'})` : undefined"
        :marker-end="`url(#head-${went(from, to) ? 'taken' : 'idle'})`"
      />
      <g v-for="{ name, centre, label, tone, says } in nodes" :key="name" :transform="`translate(${centre})`" :class="tone ?? 'waiting'" role="listitem" :aria-label="`${label}: ${says}`">
        <rect :x="-nodeSize.width / 2" :y="-nodeSize.height / 2" v-bind="nodeSize" :rx="name === 'shipped' || name === 'stopped' ? nodeSize.height / 2 : 8" />
        <text dy="0.35em">{{ label }}</text>
      </g>
    </svg>
  </section>
</template>

<style scoped>
section { padding: 10px; }
svg { display: block; margin-inline: auto; }
.idle { --stroke: var(--line-strong); }
.taken { --stroke: var(--accent); }
marker path { fill: var(--stroke); }
.edge { fill: none; stroke: var(--stroke); stroke-width: 1.6; }
.edge.idle { stroke-dasharray: 3 4; }
.waiting { --ink: var(--muted); --wash: var(--surface); --fill: var(--line); }
rect { fill: var(--wash); stroke: var(--fill); stroke-width: 1.2; transition: fill 0.3s, stroke 0.3s; }
text { fill: var(--ink); font-size: 13.5px; font-weight: 600; text-anchor: middle; }
.waiting text { font-weight: 400; }
.live rect { stroke-width: 2.5; animation: pulse 1.4s infinite; }
</style>
