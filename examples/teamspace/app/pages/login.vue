<script setup lang="ts">
import { loginSchema } from '#shared/schemas/auth'

definePageMeta({ layout: false })
useHead({ title: 'Sign in' })

const form = reactive({ email: '', password: '' })

const { submit, pending, error } = useSubmit(async () => {
  await $fetch('/api/auth/login', { method: 'POST', body: loginSchema.parse(form) })
  // A full load leaves nothing of an earlier user in the stores.
  await navigateTo('/', { external: true })
})
</script>

<template>
  <main class="grid min-h-screen place-items-center bg-linear-to-b from-indigo-100 to-slate-50 p-4">
    <form method="post" class="card grid w-full max-w-sm gap-4 p-8 shadow-lg" @submit.prevent="submit">
      <img src="/favicon.svg" alt="" class="size-10">
      <h1 class="text-xl font-semibold tracking-tight">
        Sign in to Teamspace
      </h1>
      <label class="grid gap-1.5 font-medium">
        Email
        <input v-model="form.email" type="email" autocomplete="username" class="field">
      </label>
      <label class="grid gap-1.5 font-medium">
        Password
        <input v-model="form.password" type="password" autocomplete="current-password" class="field">
      </label>
      <FormError :message="error" />
      <button class="button button-primary mt-2" :disabled="pending">
        Sign in
      </button>
    </form>
  </main>
</template>
