<script setup lang="ts">
import type { NuxtError } from '#app'

defineProps<{ error: NuxtError }>()
useHead({ title: 'Error · Teamspace' })
</script>

<template>
  <main class="grid min-h-screen place-content-center justify-items-center gap-4">
    <p class="font-semibold text-indigo-600">
      {{ error.status }}
    </p>
    <h1 class="text-2xl font-semibold tracking-tight">
      {{ error.message }}
    </h1>
    <button type="button" class="button" @click="clearError({ redirect: '/' })">
      Back to your organisations
    </button>
  </main>
</template>
