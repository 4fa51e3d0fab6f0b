<script setup lang="ts">
import { computed, nextTick, ref, useTemplateRef } from 'vue'
import type { RunSummary } from '../../src/pipeline/summary.ts'
import { request } from '../lib/api.ts'
import { openNewRun } from '../lib/route.ts'
import { useAction } from '../lib/use.ts'
import Failure from '../parts/Failure.vue'

const props = defineProps<{ run: RunSummary }>()
const emit = defineEmits<{ changed: [] }>()
const { isBusy, failure, perform } = useAction()
const isUnfinished = computed(() => props.run.status === 'running' || props.run.status === 'interrupted')
const isHinting = ref(false)
const hint = ref('')
const field = useTemplateRef('field')

/** A service queues a resumed run, which stays as it was until a worker takes it. */
const queuedAt = ref<number>()

const act = (action: 'cancel' | 'resume') =>
  perform(async () => {
    const { status, ms } = await request<RunSummary>(`runs/${props.run.id}/${action}`, {}).finally(() => emit('changed'))
    queuedAt.value = action === 'resume' && status !== 'running' && ms === props.run.ms ? ms : undefined
  })
const retry = () => perform(async () => openNewRun((await request<{ id: string }>(`runs/${props.run.id}/retry`, { hint: hint.value })).id))

async function askForHint() {
  isHinting.value = !isHinting.value
  await nextTick()
  field.value?.focus()
}
</script>

<template>
  <div v-if="run.status !== 'shipped'" class="stack tight">
    <div class="row">
      <span v-if="queuedAt === run.ms">Waiting for a worker…</span>
      <button v-else-if="run.resumable && run.status !== 'running'" class="button" :aria-disabled="isBusy" @click="act('resume')">Resume</button>
      <button v-if="isUnfinished" class="button" :aria-disabled="isBusy" @click="act('cancel')">Cancel the run</button>
      <button v-else class="button" :aria-expanded="isHinting" @click="askForHint">Retry with a hint</button>
    </div>
    <form v-if="isHinting && !isUnfinished" class="stack tight" @submit.prevent="retry">
      <label class="field"><span>Hint</span><textarea ref="field" v-model="hint" rows="3" placeholder="What should the next attempt know?" /></label>
      <div class="row">
        <button class="button primary" :aria-disabled="isBusy">Start a new run</button>
        <span class="muted small">It gets the same ticket, with your hint after it.</span>
      </div>
    </form>
    <Failure :message="failure" />
  </div>
</template>
