<script setup lang="ts">
defineProps<{ tiles: { name: string; value: string; detail: string }[] }>()
</script>

<template>
  <dl class="card tiles">
    <div v-for="{ name, value, detail } in tiles" :key="name">
      <dt class="muted small">{{ name }}</dt>
      <dd><strong>{{ value }}</strong><span class="muted small">{{ detail }}</span></dd>
    </div>
  </dl>
</template>

<style scoped>
.tiles { display: grid; grid-template-columns: repeat(4, 1fr); gap: 1px; background: var(--line); }
.tiles > div { padding: 12px 16px; background: var(--surface); }
strong { display: block; font-size: 20px; line-height: 1.35; font-variant-numeric: tabular-nums; }
@media (width < 720px) { .tiles { grid-template-columns: 1fr 1fr; } }
</style>
