<script setup lang="ts">
import { computed } from 'vue'
import { formatCount } from '../../src/core/format.ts'
import type { RunReport } from '../../src/pipeline/report.ts'
import { formatAmount } from '../lib/words.ts'
import Badge from '../parts/Badge.vue'
import Empty from '../parts/Empty.vue'
import Fold from '../parts/Fold.vue'
import Panel from '../parts/Panel.vue'
import Attachment from './Attachment.vue'

const props = defineProps<{ report: RunReport }>()
const rows = computed(() => [...Object.entries(props.report.run.usageByRole), ['total', props.report.run.usage] as const])
const isReserved = computed(() => [...new Map(props.report.entries.filter((entry) => entry.type === 'charged').map(({ id, settled }) => [id, settled])).values()].includes(false))
</script>

<template>
  <div v-if="report.calls.length > 0" class="stack">
    <Panel heading="Tokens and cost" :hint="isReserved ? 'A call with no reply counts at the most that it could cost' : undefined">
      <table class="table">
        <thead>
          <tr><th>Role</th><th class="number">Tokens in</th><th class="number wide-only">Cached</th><th class="number">Tokens out</th><th class="number">Cost</th></tr>
        </thead>
        <tbody>
          <tr v-for="[role, usage] in rows" :key="role">
            <th scope="row">{{ role }}</th>
            <td class="number">{{ formatCount(usage.inputTokens) }}</td>
            <td class="number wide-only">{{ formatCount(usage.cachedTokens) }}</td>
            <td class="number">{{ formatCount(usage.outputTokens) }}</td>
            <td class="number">{{ formatAmount(usage.costUsd) }}</td>
          </tr>
        </tbody>
      </table>
    </Panel>
    <Panel heading="What each role was shown" hint="Every prompt and reply, whole">
      <Fold v-for="{ role, call, prompt, reply, usage, applied } in report.calls" :key="`${role} ${call}`" class="call">
        <template #summary>
          <strong>{{ role }}</strong><span class="muted">call {{ call }}</span>
          <Badge v-if="applied === false" tone="bad">edits refused</Badge>
          <span class="muted small usage">{{ usage ? `${formatCount(usage.inputTokens)} in, ${formatCount(usage.outputTokens)} out` : 'no reply' }}</span>
        </template>
        <div class="halves padded">
          <Attachment :key="prompt" :run-id="report.run.id" :name="prompt" heading="Prompt" />
          <Attachment v-if="reply" :key="reply" :run-id="report.run.id" :name="reply" heading="Reply" />
        </div>
      </Fold>
    </Panel>
  </div>
  <Empty v-else heading="No model calls"><p>Nothing has been sent to a model in this run.</p></Empty>
</template>

<style scoped>
tbody th { font-weight: 400; white-space: nowrap; }
tbody tr:last-child > * { font-weight: 700; }
.call + .call { border-top: 1px solid var(--line); }
.usage { margin-left: auto; }
.padded { padding-top: 4px; }
</style>
