<script setup lang="ts">
import { ref, watch } from 'vue'
import { request } from '../lib/api.ts'
import { openNewRun } from '../lib/route.ts'
import { useAction, usePolled, useTitle } from '../lib/use.ts'
import { repoChoices } from '../lib/words.ts'
import Empty from '../parts/Empty.vue'
import Failure from '../parts/Failure.vue'

const example = 'For example:\n\n# Archived projects still show in the sidebar\n\n- [ ] The sidebar lists only active projects\n- [ ] An archived project still opens by its address'

const { data: repositories, error } = usePolled<string[]>(() => 'repositories', () => 10_000)
const repository = ref('')
const ticket = ref('')
watch(repositories, (names) => (repository.value ||= names?.[0] ?? ''))

const { isBusy, failure, perform } = useAction()
const start = () => perform(async () => openNewRun((await request<{ id: string }>('runs', { repository: repository.value, ticket: ticket.value })).id))
useTitle(() => 'New run')
</script>

<template>
  <div class="stack narrow">
    <h1>New run</h1>
    <Failure :message="error?.message" />
    <Empty v-if="repositories?.length === 0" heading="No repository to run in">
      <p>Start the dashboard inside one, or name it: <code>mergeproof ui --repo DIR</code>. A team's service takes its repositories from its config.</p>
    </Empty>
    <form v-else-if="repositories" class="card padded stack" @submit.prevent="start">
      <label class="field">
        <span>Repository</span>
        <select v-model="repository" required><option v-for="[value, name] in repoChoices(repositories)" :key="value" :value="value">{{ name }}</option></select>
      </label>
      <label class="field"><span>Ticket</span><textarea v-model="ticket" rows="12" required :placeholder="example" aria-describedby="ticket-help" /></label>
      <p id="ticket-help" class="muted small">A sentence will do. Each item of a checklist becomes a criterion with its own proof.</p>
      <Failure :message="failure" />
      <div class="row"><button class="button primary" :aria-disabled="isBusy">{{ isBusy ? 'Starting…' : 'Start the run' }}</button></div>
    </form>
  </div>
</template>

<style scoped>
.narrow { max-width: 720px; margin-inline: auto; }
</style>
