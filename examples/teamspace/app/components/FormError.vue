<script setup lang="ts">
defineProps<{ message: string }>()
</script>

<template>
  <p v-if="message" role="alert" class="w-full rounded-lg bg-red-50 px-3 py-2 text-red-700">
    {{ message }}
  </p>
</template>
