<script setup lang="ts">
import { taskCreateSchema, taskPriorities } from '#shared/schemas/task'

const emit = defineEmits<{ close: [] }>()

const organisation = useOrganisationStore()
const project = useProjectStore()
const form = reactive({ title: '', priority: 'medium', assigneeId: null, dueOn: '' })

const { submit, pending, error } = useSubmit(async () => {
  await project.addTask(taskCreateSchema.parse({ ...form, dueOn: form.dueOn || null }))
  emit('close')
})
</script>

<template>
  <form class="card mb-4 flex flex-wrap gap-2 p-4" aria-label="New task" @submit.prevent="submit">
    <input
      v-model="form.title"
      v-focus
      class="field grow"
      aria-label="Title"
      placeholder="What needs doing?"
    >
    <select v-model="form.priority" class="field" aria-label="Priority">
      <option v-for="priority in taskPriorities" :key="priority" :value="priority">
        {{ priorityLabels[priority] }}
      </option>
    </select>
    <select v-model="form.assigneeId" class="field" aria-label="Assignee">
      <option :value="null">
        Unassigned
      </option>
      <option v-for="member in organisation.members" :key="member.id" :value="member.id">
        {{ member.name }}
      </option>
    </select>
    <input v-model="form.dueOn" type="date" class="field" aria-label="Due date">
    <button class="button button-primary" :disabled="pending">
      Add task
    </button>
    <button type="button" class="button" @click="emit('close')">
      Cancel
    </button>
    <FormError :message="error" />
  </form>
</template>
