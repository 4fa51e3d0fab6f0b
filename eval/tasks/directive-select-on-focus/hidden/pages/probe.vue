<script setup>
const enabled = ref(false)
</script>

<template>
  <input v-select-on-focus="enabled" aria-label="Probe">
  <button @click="enabled = !enabled">Toggle</button>
</template>
