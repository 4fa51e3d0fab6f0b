<script setup lang="ts">
import { computed } from 'vue'
import { formatDuration } from '../../src/core/format.ts'
import { roles } from '../../src/model/types.ts'
import type { Stage, Task } from '../../src/pipeline/board.ts'
import { percent, type Tone } from '../lib/words.ts'
import Icon from '../parts/Icon.vue'
import Panel from '../parts/Panel.vue'

const props = defineProps<{ stages: Stage[]; now: number; isLive: boolean }>()

/** States are laid end to end, so that the wait before a resume takes no room. */
const chart = computed(() => {
  let total = 0
  const rows = props.stages.flatMap((stage) => {
    const end = stage.result ? stage.started + stage.result.ms : Math.max(stage.started, props.now)
    const isOpen = props.isLive && !stage.result
    const rowOf = (task: Task) => ({
      label: task.label,
      isStage: task === stage,
      start: total + task.started - stage.started,
      ms: task.result?.ms ?? Math.max(0, end - task.started),
      isCall: task !== stage && roles.some((role) => role === task.label),
      tone: (task.result?.tone ?? (isOpen ? 'live' : 'plain')) as Tone,
      text: task.result?.text ?? (isOpen ? '' : 'no result'),
    })
    // In a state that went well, a call with no result had its reply from before a crash.
    const tasks = [...stage.tasks.values()].filter(({ result }) => result ?? stage.result?.tone !== 'good')
    const own = [stage, ...tasks].map(rowOf)
    total = Math.max(...own.map(({ start, ms }) => start + ms))
    return own
  })
  return { rows, total }
})
</script>

<template>
  <Panel heading="Timeline" hint="Bars that overlap ran at the same time">
    <ol>
      <li v-for="({ label, isStage, isCall, start, ms, tone, text }, index) in chart.rows" :key="index" :class="[tone, { stage: isStage, call: isCall }]">
        <span class="name"><Icon :name="isCall && tone === 'plain' ? 'reply' : tone" class="inked" /> {{ label }}</span>
        <span class="track"><i :style="{ left: percent(start, chart.total), width: percent(ms, chart.total) }" /></span>
        <span class="number small">{{ formatDuration(ms) }}</span>
        <span class="result muted small" :title="text">{{ text }}</span>
      </li>
    </ol>
  </Panel>
</template>

<style scoped>
ol { padding-bottom: 8px; }
li { display: grid; grid-template-columns: 220px minmax(0, 3fr) 76px minmax(0, 2fr); align-items: center; gap: 0 14px; padding: 3px 16px; }
.stage { padding-top: 8px; }
.stage:not(:first-child) { margin-top: 5px; border-top: 1px solid var(--line); }
.stage .name { font-weight: 600; }
li:not(.stage) .name { padding-left: 20px; }
.track { position: relative; height: 8px; margin-right: 3px; }
.stage .track { height: 12px; }
i { position: absolute; min-width: 3px; height: 100%; border-radius: 3px; background: var(--fill); }
.call i { background: var(--accent); }
.live i { animation: pulse 1.4s infinite; }
.result { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
@media (width < 900px) {
  li { grid-template-columns: minmax(0, 1fr) auto; grid-auto-flow: dense; }
  .track, .result { grid-column: 1 / -1; }
  .result { padding-left: 20px; }
  li:not(.stage) .result { padding-left: 40px; }
  .track { order: 1; margin-block: 2px; }
}
</style>
