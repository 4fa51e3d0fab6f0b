<script setup lang="ts">
import type { RunReport } from '../../src/pipeline/report.ts'
import { usePolled, useTitle } from '../lib/use.ts'
import Failure from '../parts/Failure.vue'
import RunActions from '../run/RunActions.vue'
import RunView from '../run/RunView.vue'
import UnopenedRun from './UnopenedRun.vue'

const props = defineProps<{ id: string }>()
const { data: report, error, refresh } = usePolled<RunReport>(() => `runs/${props.id}`, (last) => (last?.run.status === 'running' ? 400 : 2000))
useTitle(() => 'Run')
</script>

<template>
  <div class="stack">
    <h1 v-if="!report" class="unseen">Run {{ id }}</h1>
    <UnopenedRun v-if="error?.code === 'no-such-run' && !report" :id="id" />
    <Failure v-else :message="error?.message" />
    <RunView v-if="report" :report="report"><RunActions :run="report.run" @changed="refresh" /></RunView>
    <p v-else-if="!error" class="muted" role="status">Loading…</p>
  </div>
</template>
