<script setup lang="ts">
import { ref } from 'vue'
import Icon from './Icon.vue'

const props = defineProps<{ open?: boolean }>()
const isOpen = ref(props.open)
</script>

<!-- Its content is built only while it is open. -->
<template>
  <details :open="isOpen" @toggle="isOpen = ($event.target as HTMLDetailsElement).open">
    <summary><Icon name="next" class="muted" /><span class="row"><slot name="summary" /></span></summary>
    <slot v-if="isOpen" />
  </details>
</template>

<style scoped>
summary { display: flex; align-items: center; gap: 8px; padding: 10px 16px; list-style: none; cursor: pointer; }
summary::-webkit-details-marker { display: none; }
summary:hover { background: var(--sunken); }
summary > span { flex: 1; row-gap: 2px; }
[open] > summary > svg { rotate: 90deg; }
</style>
