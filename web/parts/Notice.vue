<script setup lang="ts">
import type { Tone } from '../lib/words.ts'
import Icon from './Icon.vue'

defineProps<{ tone: Tone }>()
</script>

<template>
  <div class="notice" :class="tone">
    <span class="inked"><Icon :name="tone" /></span>
    <div class="stack tight"><slot /></div>
  </div>
</template>

<style scoped>
.notice { display: grid; grid-template-columns: auto minmax(0, 1fr); gap: 10px; padding: 12px 16px; border: 1px solid color-mix(in srgb, var(--fill) 35%, transparent); border-radius: var(--radius); background: var(--wash); }
</style>
