<script setup lang="ts">
import { ref } from 'vue'
import type { Note } from '../lib/diff.ts'

defineProps<{ notes: Note[]; withPlaces?: boolean }>()
const batch = 20
const shown = ref(batch)
</script>

<template>
  <ul class="stack tight">
    <li v-for="({ tone, label, text, path, line }, index) in notes.slice(0, shown)" :key="index" class="note" :class="tone">
      <p class="row small">
        <strong class="inked">{{ label }}</strong>
        <code v-if="withPlaces && path">{{ line ? `${path}:${line}` : path }}</code>
      </p>
      <pre>{{ text }}</pre>
    </li>
    <li v-if="notes.length > shown"><button class="button" @click="shown += 10 * batch">Show more ({{ notes.length - shown }} left)</button></li>
  </ul>
</template>

<style scoped>
.note { padding: 7px 12px; border-left: 3px solid var(--fill); border-radius: 4px; background: var(--wash); }
.row { row-gap: 0; }
</style>
