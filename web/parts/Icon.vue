<script setup lang="ts">
const shapes = {
  good: 'm3.5 8.5 3 3 6-7',
  bad: 'm4 4 8 8m0-8-8 8',
  warn: 'M8 3v6.5M8 12.8v.1',
  live: 'M8 2.5A5.5 5.5 0 1 1 2.5 8',
  plain: 'M4 8h8',
  reply: 'M3 3.5h10v7H7.5L5 13v-2.5H3z',
  plus: 'M8 3v10M3 8h10',
  next: 'm6 3.5 4.5 4.5L6 12.5',
  arrow: 'M2.5 8h11m-4-4 4 4-4 4',
  theme: 'M13.5 9.5a5.8 5.8 0 1 1-7-7 5 5 0 0 0 7 7',
}
defineProps<{ name: keyof typeof shapes }>()
</script>

<template>
  <svg class="icon" :class="{ turning: name === 'live' }" viewBox="0 0 16 16" width="16" height="16" aria-hidden="true"><path :d="shapes[name]" /></svg>
</template>

<style scoped>
.icon { flex: none; width: 1.1em; height: 1.1em; fill: none; stroke: currentcolor; stroke-width: 2; stroke-linecap: round; stroke-linejoin: round; vertical-align: -0.18em; }
.turning { animation: spin 1s linear infinite; }
</style>
