<script setup>
const { count, has, toggle } = useReadingList()
</script>

<template>
  <button @click="toggle(3)">Toggle</button>
  <p>count {{ count }}, has {{ has(3) }}</p>
</template>
