<script setup>
definePageMeta({ middleware: 'organisation' })
const list = useProjectListStore()
</script>

<template>
  <button @click="list.load()">Load</button>
  <button @click="list.create({ name: 'Probe', description: '' })">Create</button>
  <p>{{ list.projects.map(({ name, taskCount }) => `${name}:${taskCount}`).join() }}</p>
</template>
