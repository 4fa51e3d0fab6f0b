<script setup lang="ts">
import { useTemplateRef } from 'vue'
import { useAttachment } from '../lib/use.ts'
import Failure from '../parts/Failure.vue'

const props = defineProps<{ runId: string; name: string; side: string; route: string }>()
const { content, failure } = useAttachment(props.runId, props.name)
const enlarged = useTemplateRef('enlarged')
</script>

<template>
  <figure class="stack tight">
    <figcaption class="muted small">{{ side }}</figcaption>
    <Failure :message="failure" />
    <template v-if="content">
      <button class="card" title="Enlarge" @click="enlarged?.showModal()"><img :src="content" :alt="`${side}: ${route}`"></button>
      <dialog ref="enlarged" class="card" :aria-label="`${side}: ${route}`" @click="enlarged?.close()">
        <button class="button">Close</button>
        <img :src="content" alt="">
      </dialog>
    </template>
  </figure>
</template>

<style scoped>
img { display: block; width: 100%; }
button.card { padding: 0; border-color: var(--line-strong); cursor: zoom-in; }
button img { max-height: 520px; object-fit: cover; object-position: top; }
dialog { padding: 12px; overflow: auto; color: inherit; text-align: right; cursor: zoom-out; }
dialog img { margin-top: 12px; }
dialog::backdrop { background: #000b; }
</style>
