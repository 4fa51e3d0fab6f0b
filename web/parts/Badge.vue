<script setup lang="ts">
import type { Tone } from '../lib/words.ts'
import Icon from './Icon.vue'

defineProps<{ tone: Tone }>()
</script>

<template>
  <span class="badge" :class="tone"><Icon :name="tone" /><slot /></span>
</template>

<style scoped>
.badge { display: inline-flex; flex: none; align-items: center; gap: 4px; padding: 2px 9px 2px 7px; border-radius: 12px; background: var(--wash); color: var(--ink); font-size: 12.5px; font-weight: 600; white-space: nowrap; }
</style>
