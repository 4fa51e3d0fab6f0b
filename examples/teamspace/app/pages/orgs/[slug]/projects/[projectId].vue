<script setup lang="ts">
definePageMeta({ middleware: 'organisation' })

const route = useRoute()
const organisation = useOrganisationStore()
const project = useProjectStore()
const toasts = useToasts()
const adding = ref(false)

// The store arrives filled from the server, so hydration need not fetch it again.
if (!useNuxtApp().isHydrating) {
  await project.load(Number(route.params.projectId)).catch((error) => {
    throw pageError(error)
  })
}

function report(error: unknown) {
  toasts.error(errorMessage(error))
}
</script>

<template>
  <div v-if="project.current">
    <PageHeader :title="project.current.name" :description="project.current.description">
      <button v-if="organisation.canEdit" type="button" class="button button-primary" @click="adding = true">
        New task
      </button>
    </PageHeader>

    <TaskForm v-if="adding" @close="adding = false" />
    <TaskTable
      :tasks="project.tasks"
      :members="organisation.members"
      :editable="organisation.canEdit"
      @move="(ids, status) => project.moveTasks(ids, status).catch(report)"
      @remove="ids => project.removeTasks(ids).catch(report)"
    />
  </div>
</template>
