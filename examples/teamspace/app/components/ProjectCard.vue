<script setup lang="ts">
import type { ProjectSummary } from '#shared/schemas/project'

const props = defineProps<{ project: ProjectSummary, to: string }>()
const progress = computed(() => percentage(props.project.doneCount, props.project.taskCount))
</script>

<template>
  <NuxtLink :to="to" class="card flex flex-col p-5 transition hover:border-indigo-300 hover:shadow-md">
    <h2 class="text-base font-semibold">
      {{ project.name }}
    </h2>
    <p class="mt-1 mb-6 text-slate-600">
      {{ project.description }}
    </p>
    <p class="mt-auto mb-2 flex justify-between text-xs text-slate-600">
      <span>{{ project.doneCount }} of {{ pluralise(project.taskCount, 'task') }} done</span>
      <span class="font-semibold text-slate-900">{{ progress }}%</span>
    </p>
    <div aria-hidden="true" class="h-1.5 rounded-full bg-slate-100">
      <div class="h-full rounded-full bg-indigo-600" :style="{ width: `${progress}%` }" />
    </div>
  </NuxtLink>
</template>
