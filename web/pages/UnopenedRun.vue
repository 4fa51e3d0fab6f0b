<script setup lang="ts">
import type { Note } from '../../src/ticket/trackers/types.ts'
import { usePolled } from '../lib/use.ts'
import Empty from '../parts/Empty.vue'

const props = defineProps<{ id: string }>()
const { data: job, error } = usePolled<{ status: string; note?: Note }>(() => `jobs/${props.id}`, () => 2000)

const waits: Record<string, string> = { queued: 'Waiting for a worker', running: 'Starting', capped: "Waiting for tomorrow's spending cap" }
</script>

<!-- A run with no journal. A service may have it in its queue, or have ended it before it began. -->
<template>
  <Empty v-if="job && waits[job.status]" :heading="waits[job.status]!"><p>This page will follow the run once it begins.</p></Empty>
  <Empty v-else-if="job" heading="The run did not begin">
    <p v-for="line in job.note ? [job.note.headline, ...(job.note.details ?? [])] : [`Its status is “${job.status}”.`]" :key="line" class="prose">{{ line }}</p>
  </Empty>
  <Empty v-else-if="error" heading="There is no such run">
    <p>Its address may be incomplete, or it may belong to another server.</p>
    <a class="button" href="#/">See all runs</a>
  </Empty>
</template>
