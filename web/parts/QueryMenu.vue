<script setup lang="ts">
import { queryModel } from '../lib/route.ts'

const props = defineProps<{ name: string; label: string; all: string; choices: [string, string][] }>()
const chosen = queryModel(props.name)
</script>

<template>
  <select v-model="chosen" :aria-label="label">
    <option value="">{{ all }}</option>
    <option v-for="[value, text] in choices" :key="value" :value="value">{{ text }}</option>
    <option v-if="chosen && !choices.some(([value]) => value === chosen)">{{ chosen }}</option>
  </select>
</template>

<style scoped>
select { width: 180px; text-overflow: ellipsis; }
@media (width < 720px) { select { flex: 1 1 140px; } }
</style>
