<script setup lang="ts">
import Notice from './Notice.vue'

defineProps<{ message?: string }>()
</script>

<template>
  <Notice v-if="message" tone="bad" role="alert"><p class="prose">{{ message }}</p></Notice>
</template>
