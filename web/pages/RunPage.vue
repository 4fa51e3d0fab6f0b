<script setup lang="ts">
import type { RunReport } from '../../src/pipeline/report.ts'
import { route } from '../lib/route.ts'
import { usePolled, useTitle } from '../lib/use.ts'
import Empty from '../parts/Empty.vue'
import Failure from '../parts/Failure.vue'
import RunActions from '../run/RunActions.vue'
import RunView from '../run/RunView.vue'

const props = defineProps<{ id: string }>()
const { data: report, error, refresh } = usePolled<RunReport>(() => `runs/${props.id}`, (last) => (last?.run.status === 'running' ? 400 : 2000))
useTitle(() => 'Run')
</script>

<template>
  <div class="stack">
    <h1 v-if="!report" class="unseen">Run {{ id }}</h1>
    <template v-if="error?.code === 'no-such-run' && !report">
      <Empty v-if="route.query.queued" heading="Waiting for a worker"><p>The run is in the queue. This page will follow it once it starts.</p></Empty>
      <Empty v-else heading="There is no such run">
        <p>Its address may be incomplete, or it may still be in the queue.</p>
        <a class="button" href="#/">See all runs</a>
      </Empty>
    </template>
    <Failure v-else :message="error?.message" />
    <RunView v-if="report" :report="report"><RunActions :run="report.run" @changed="refresh" /></RunView>
    <p v-else-if="!error" class="muted" role="status">Loading…</p>
  </div>
</template>
