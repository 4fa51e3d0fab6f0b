<script setup>
const items = ref([...'abcde'])
const { page, pageCount, pageItems } = usePagination(items, 2)
</script>

<template>
  <button @click="page = 3">Last</button>
  <button @click="items = items.slice(2)">Shrink</button>
  <p>{{ page }}/{{ pageCount }} [{{ pageItems.join('') }}]</p>
</template>
