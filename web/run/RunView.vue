<script setup lang="ts">
import { computed } from 'vue'
import { formatDuration, plural } from '../../src/core/format.ts'
import { place, type Stage } from '../../src/pipeline/board.ts'
import { maxRepairs } from '../../src/pipeline/limits.ts'
import type { RunReport } from '../../src/pipeline/report.ts'
import { saved } from '../lib/api.ts'
import { filesOf } from '../lib/diff.ts'
import { amended, route } from '../lib/route.ts'
import { useNow, useTitle } from '../lib/use.ts'
import { capitalised, elapsed, formatAmount, formatDate, repoName, statusTones } from '../lib/words.ts'
import Badge from '../parts/Badge.vue'
import Tiles from '../parts/Tiles.vue'
import CallsTab from './CallsTab.vue'
import ChangeTab from './ChangeTab.vue'
import ProofTab from './ProofTab.vue'
import RepairsTab from './RepairsTab.vue'
import StateGraph from './StateGraph.vue'
import TicketTab from './TicketTab.vue'
import Timeline from './Timeline.vue'
import Verdict from './Verdict.vue'

const props = defineProps<{ report: RunReport }>()
const run = computed(() => props.report.run)
const ticking = useNow(() => run.value.status === 'running')
const now = computed(() => (run.value.status === 'running' && !saved ? ticking.value : Date.parse(props.report.entries.at(-1)!.at)))
const diff = computed(() => props.report.diff)
const files = computed(() => filesOf(diff.value))

const stages = computed(() => {
  const laid: Stage[] = []
  for (const entry of props.report.entries) place(laid, entry)
  return laid
})

const tiles = computed(() => {
  const { evidence, plan, maxCostUsd } = props.report
  const { usage, repairs, createdAt } = run.value
  const lines = (side: 'added' | 'removed') => files.value.reduce((sum, file) => sum + file[side], 0)
  return [
    {
      name: 'Criteria proven',
      value: plan ? `${evidence?.criteria.filter(({ gap }) => !gap).length ?? 0} of ${plan.criteria.length}` : 'No plan',
      detail: files.value.length > 0 ? `${plural(files.value.length, 'file')}, +${lines('added')} −${lines('removed')}` : 'no code written',
    },
    { name: 'Repairs', value: String(repairs), detail: `${maxRepairs} at most` },
    { name: 'Time', value: formatDuration(elapsed(run.value, now.value)), detail: formatDate(createdAt) },
    { name: 'Cost', value: formatAmount(usage.costUsd), detail: `${plural(usage.inputTokens + usage.outputTokens, 'token')}${usage.costUsd === null ? '' : `, cap $${maxCostUsd.toFixed(2)}`}` },
  ]
})

const tabs = computed(() => ({ proof: 0, change: files.value.length, repairs: Math.min(props.report.repairs.length, maxRepairs), timeline: 0, models: props.report.calls.length, ticket: 0 }))

/** Until one is chosen, the tab that says most about the run as it stands. */
const tab = computed(() => {
  const { tab: chosen = '' } = route.value.query
  if (Object.hasOwn(tabs.value, chosen)) return chosen
  return run.value.status === 'shipped' ? 'proof' : run.value.status === 'rejected' ? 'ticket' : run.value.reason === 'repairs' ? 'repairs' : 'timeline'
})

useTitle(() => `${capitalised(run.value.status)}: ${run.value.title}`)
</script>

<template>
  <div class="stack">
    <header class="stack tight">
      <div class="row">
        <h1>{{ run.title || 'Untitled' }}</h1>
        <Badge :tone="statusTones[run.status]">{{ capitalised(run.status) }}</Badge>
      </div>
      <ul class="row facts muted small">
        <li :title="run.repo">{{ repoName(run.repo) }}</li>
        <li>run <code>{{ run.id }}</code></li>
        <li>base <code>{{ [run.baseBranch, run.base.slice(0, 8)].filter(Boolean).join(' @ ') }}</code></li>
        <li :title="run.model">{{ run.model.replace(/^(exchange|replay):.*/s, '$1') }}</li>
        <li>{{ run.sandbox }}</li>
      </ul>
    </header>
    <Verdict :report="report" :doing="stages.at(-1)?.label"><slot /></Verdict>
    <Tiles :tiles="tiles" />
    <StateGraph :run="run" :entries="report.entries" />
    <nav class="tabs brief" aria-label="Parts of the run">
      <a v-for="(count, name) in tabs" :key="name" :href="amended({ tab: name })" :aria-current="name === tab">{{ capitalised(name) }} <small v-if="count">{{ count }}</small></a>
    </nav>
    <div>
      <ProofTab v-if="tab === 'proof'" :report="report" />
      <ChangeTab v-else-if="tab === 'change'" :report="report" :files="files" />
      <RepairsTab v-else-if="tab === 'repairs'" :report="report" />
      <Timeline v-else-if="tab === 'timeline'" :stages="stages" :now="now" :is-live="run.status === 'running'" />
      <CallsTab v-else-if="tab === 'models'" :report="report" />
      <TicketTab v-else :report="report" />
    </div>
  </div>
</template>

<style scoped>
.facts { gap: 0 8px; }
.facts li:not(:last-child)::after { margin-left: 8px; content: '·'; }
</style>
