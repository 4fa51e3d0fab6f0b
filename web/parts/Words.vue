<script setup lang="ts">
defineProps<{ text: string }>()
</script>

<!-- Text in which backticks mark code. No other markup is read. -->
<template>
  <template v-for="(piece, index) in text.split(/(?<!`)`([^`\n]+)`(?!`)/)" :key="index">
    <code v-if="index % 2">{{ piece }}</code>
    <template v-else>{{ piece }}</template>
  </template>
</template>

<style scoped>
code { padding: 1px 4px; border-radius: 4px; background: var(--sunken); }
</style>
