<script setup lang="ts">
import { projectCreateSchema, type ProjectSummary } from '#shared/schemas/project'

definePageMeta({ middleware: 'organisation' })

const organisation = useOrganisationStore()
const url = `/api/orgs/${organisation.slug}/projects`
const { data: projects, error: loadError, refresh } = await useFetch<ProjectSummary[]>(url, { default: () => [] })
if (loadError.value) throw pageError(loadError.value)

const totals = computed(() => {
  const all = projects.value.reduce((sum, project) => sum + project.taskCount, 0)
  const done = projects.value.reduce((sum, project) => sum + project.doneCount, 0)
  return { 'Open tasks': all - done, 'Finished tasks': done, 'Members': organisation.members.length }
})

const adding = ref(false)
const form = reactive({ name: '', description: '' })

const { submit, pending, error } = useSubmit(async () => {
  await $fetch(url, { method: 'POST', body: projectCreateSchema.parse(form) })
  await refresh()
  Object.assign(form, { name: '', description: '' })
  adding.value = false
})
</script>

<template>
  <div>
    <PageHeader title="Projects" :description="`What ${organisation.current?.name} is working on.`">
      <button v-if="organisation.canEdit" type="button" class="button button-primary" @click="adding = true">
        New project
      </button>
    </PageHeader>

    <form v-if="adding" class="card mb-4 flex flex-wrap gap-2 p-4" aria-label="New project" @submit.prevent="submit">
      <input
        v-model="form.name"
        v-focus
        class="field"
        aria-label="Name"
        placeholder="Name"
      >
      <input v-model="form.description" class="field grow" aria-label="Description" placeholder="Description">
      <button class="button button-primary" :disabled="pending">
        Add project
      </button>
      <button type="button" class="button" @click="adding = false">
        Cancel
      </button>
      <FormError :message="error" />
    </form>

    <dl class="card mb-4 grid grid-cols-3 divide-x divide-slate-200">
      <div v-for="(value, label) in totals" :key="label" class="p-5">
        <dt class="text-slate-600">
          {{ label }}
        </dt>
        <dd class="mt-1 text-3xl font-semibold tracking-tight">
          {{ value }}
        </dd>
      </div>
    </dl>

    <div class="grid gap-4 lg:grid-cols-3">
      <ProjectCard
        v-for="project in projects"
        :key="project.id"
        :project="project"
        :to="`/orgs/${organisation.slug}/projects/${project.id}`"
      />
    </div>
  </div>
</template>
