<script setup lang="ts">
import { organisationUpdateSchema } from '#shared/schemas/organisation'

definePageMeta({ middleware: 'organisation' })

const organisation = useOrganisationStore()
const toasts = useToasts()
const form = reactive({ name: organisation.current?.name ?? '' })

const { submit, pending, error } = useSubmit(async () => {
  await organisation.rename(organisationUpdateSchema.parse(form).name)
  toasts.success('Settings saved')
})
</script>

<template>
  <div>
    <PageHeader title="Settings" description="Only admins can change these." />

    <form class="card grid max-w-xl gap-4 p-6" @submit.prevent="submit">
      <h2 class="text-base font-semibold">
        General
      </h2>
      <label class="grid gap-1.5 font-medium">
        Organisation name
        <input v-model="form.name" class="field" :disabled="!organisation.isAdmin">
      </label>
      <label class="grid gap-1.5 font-medium">
        Address
        <input :value="`/orgs/${organisation.slug}`" class="field" disabled>
      </label>
      <FormError :message="error" />
      <button v-if="organisation.isAdmin" class="button button-primary justify-self-start" :disabled="pending">
        Save
      </button>
    </form>
  </div>
</template>
