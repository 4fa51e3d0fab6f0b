<script setup lang="ts">
const props = defineProps<{ title: string, description?: string }>()
useHead({ title: () => props.title })
</script>

<template>
  <header class="mb-6 flex flex-wrap items-center justify-between gap-4">
    <div>
      <h1 class="text-2xl font-semibold tracking-tight">
        {{ title }}
      </h1>
      <p v-if="description" class="mt-1 text-slate-600">
        {{ description }}
      </p>
    </div>
    <slot />
  </header>
</template>
