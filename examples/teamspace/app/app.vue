<script setup lang="ts">
useHead({ titleTemplate: title => title ? `${title} · Teamspace` : 'Teamspace' })
</script>

<template>
  <NuxtLayout>
    <NuxtPage />
  </NuxtLayout>
  <ToastList />
</template>
