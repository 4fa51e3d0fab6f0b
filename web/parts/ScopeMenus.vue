<script setup lang="ts">
import { repoChoices } from '../lib/words.ts'
import QueryMenu from './QueryMenu.vue'

defineProps<{ repos: string[] }>()
</script>

<template>
  <QueryMenu name="repo" label="Repository" all="All repositories" :choices="repoChoices(repos)" />
  <QueryMenu name="days" label="Period" all="All time" :choices="[['1', 'Last 24 hours'], ['7', 'Last 7 days'], ['30', 'Last 30 days']]" />
</template>
