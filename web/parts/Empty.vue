<script setup lang="ts">
defineProps<{ heading: string }>()
</script>

<template>
  <div class="card empty">
    <h2>{{ heading }}</h2>
    <slot />
  </div>
</template>

<style scoped>
.empty { display: grid; justify-items: center; gap: 10px; padding: 56px 20px; text-align: center; }
.empty :slotted(p) { max-width: 60ch; color: var(--muted); }
</style>
