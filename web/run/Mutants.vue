<script setup lang="ts">
import { plural } from '../../src/core/format.ts'
import type { Mutation } from '../../src/deliver/types.ts'
import Panel from '../parts/Panel.vue'

defineProps<{ mutation: Mutation }>()
</script>

<template>
  <Panel heading="Planted faults" hint="Would the blind tests notice a mistake in the changed lines?">
    <ul class="divided">
      <li>
        <template v-if="mutation.killed + mutation.missed.length > 0">The tests caught {{ mutation.killed }} of {{ plural(mutation.killed + mutation.missed.length, 'fault') }}.</template>
        <template v-else-if="mutation.untried === 0">The changed lines have no place to plant one.</template>
        <span v-if="mutation.untried > 0" class="muted"> Not tried, for lack of time or of a unit test that reaches them: {{ plural(mutation.untried, 'fault') }}.</span>
      </li>
      <li v-for="({ path, line, original, replacement }, index) in mutation.missed" :key="index" class="stack tight">
        <p><strong class="warn inked">Missed</strong> at <code>{{ path }}:{{ line }}</code></p>
        <div class="halves">
          <pre><span class="muted">written </span>{{ original }}</pre>
          <pre class="warn"><span class="muted">planted </span>{{ replacement }}</pre>
        </div>
      </li>
    </ul>
  </Panel>
</template>

<style scoped>
.halves { gap: 6px; }
pre { padding: 6px 10px; border-radius: 6px; background: var(--sunken); }
pre.warn { background: var(--wash); }
</style>
