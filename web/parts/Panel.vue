<script setup lang="ts">
defineProps<{ heading: string; hint?: string }>()
</script>

<template>
  <section class="card" :aria-label="heading">
    <header class="row apart">
      <h2>{{ heading }}</h2>
      <p v-if="hint" class="muted small">{{ hint }}</p>
    </header>
    <slot />
  </section>
</template>

<style scoped>
header { row-gap: 0; padding: 12px 16px; border-bottom: 1px solid var(--line); }
</style>
