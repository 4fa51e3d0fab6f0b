<script setup lang="ts">
const { data: organisations, error } = await useFetch('/api/orgs')
if (error.value) throw pageError(error.value)
</script>

<template>
  <div>
    <PageHeader title="Organisations" description="Choose where to work." />
    <ul class="grid gap-4 sm:grid-cols-2">
      <li v-for="organisation in organisations" :key="organisation.id">
        <NuxtLink :to="`/orgs/${organisation.slug}`" class="card flex items-center gap-4 p-5 transition hover:border-indigo-300 hover:shadow-md">
          <span aria-hidden="true" class="grid size-11 place-content-center rounded-xl bg-indigo-600 text-lg font-semibold text-white">
            {{ initials(organisation.name) }}
          </span>
          <span class="grow text-base font-semibold">{{ organisation.name }}</span>
          <AppBadge>{{ roleLabels[organisation.role] }}</AppBadge>
        </NuxtLink>
      </li>
    </ul>
  </div>
</template>
