<script setup lang="ts">
import { computed } from 'vue'
import { plural } from '../../src/core/format.ts'
import { maxRepairs } from '../../src/pipeline/limits.ts'
import type { RunReport } from '../../src/pipeline/report.ts'
import { filesOf, noteOf } from '../lib/diff.ts'
import Empty from '../parts/Empty.vue'
import Fold from '../parts/Fold.vue'
import DiffView from './DiffView.vue'

const props = defineProps<{ report: RunReport }>()

const outcomes: Record<string, string> = {
  'mended': 'sent back to the gates',
  'faulty': 'gave no usable edit',
  'contract-changed': 'changed the contract',
  'plan-reopened': 'reopened the plan',
  'exhausted': 'no repair was left',
}

const rounds = computed(() =>
  props.report.repairs.map(({ attempt, diff = '', outcome }, index) => ({
    name: index < maxRepairs ? `Repair ${index + 1}` : 'The last attempt',
    outcome: outcome ? outcomes[outcome] : props.report.run.status === 'running' ? 'under way' : 'not finished',
    notes: attempt.diagnostics.map((finding) => noteOf(finding, 'bad')),
    attempt: filesOf(attempt.diff),
    changed: filesOf(diff),
  })),
)
</script>

<template>
  <div v-if="rounds.length > 0" class="stack">
    <Fold v-for="({ name, outcome, notes, attempt, changed }, index) in rounds" :key="name" class="card" :open="index === rounds.length - 1">
      <template #summary><strong>{{ name }}</strong><span class="muted">{{ plural(notes.length, 'finding') }} · {{ outcome }}</span></template>
      <div class="stack padded round">
        <h2>What failed</h2>
        <DiffView :files="attempt" :notes="notes" brief />
        <template v-if="changed.length > 0">
          <h2>What the repair changed</h2>
          <DiffView :files="changed" :notes="[]" />
        </template>
      </div>
    </Fold>
  </div>
  <Empty v-else heading="No repairs"><p>{{ report.evidence ? 'The first attempt passed.' : 'No attempt has been turned down.' }}</p></Empty>
</template>

<style scoped>
.round { border-top: 1px solid var(--line); }
</style>
