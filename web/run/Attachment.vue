<script setup lang="ts">
import { useAttachment } from '../lib/use.ts'
import Failure from '../parts/Failure.vue'

const props = defineProps<{ runId: string; name: string; heading: string }>()
const { content, failure } = useAttachment(props.runId, props.name)
</script>

<template>
  <div class="stack tight">
    <h3>{{ heading }}</h3>
    <Failure v-if="failure" :message="failure" />
    <pre v-else tabindex="0">{{ content ?? 'Loading…' }}</pre>
  </div>
</template>

<style scoped>
pre { max-height: 70vh; padding: 12px; border-radius: 8px; background: var(--sunken); overflow-y: auto; }
</style>
