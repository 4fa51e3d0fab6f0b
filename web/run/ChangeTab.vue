<script setup lang="ts">
import { computed } from 'vue'
import type { RunReport } from '../../src/pipeline/report.ts'
import { type FileDiff, type Note, noteOf } from '../lib/diff.ts'
import Empty from '../parts/Empty.vue'
import DiffView from './DiffView.vue'

const props = defineProps<{ report: RunReport; files: FileDiff[] }>()

const notes = computed((): Note[] => {
  const { evidence, repairs } = props.report
  if (!evidence) {
    // Once a repair has edited the change, its findings belong to an older version.
    const last = repairs.at(-1)
    return last && !last.diff ? last.attempt.diagnostics.map((finding) => noteOf(finding, 'bad')) : []
  }
  const missed = (evidence.mutation?.missed ?? []).map(({ path, line, original, replacement }): Note => ({
    tone: 'warn',
    path,
    line,
    label: 'No test notices this planted fault',
    text: `${original} → ${replacement}`,
  }))
  const reported = evidence.verdict.reported.filter(({ path }) => props.files.some((file) => file.path === path))
  return [...missed, ...reported.map((finding) => noteOf(finding, 'plain')).map((note) => ({ ...note, label: `${note.label} · not held against the change` }))]
})
</script>

<template>
  <div v-if="files.length > 0" class="stack">
    <p v-if="!report.evidence" class="muted">This is the change as it stands. It has not been proven.</p>
    <DiffView :files="files" :notes="notes" />
  </div>
  <Empty v-else heading="No change"><p>No code has been written in this run.</p></Empty>
</template>
