<script setup lang="ts">
const route = useRoute()
const { user, clear } = useUserSession()
const organisation = useOrganisationStore()

const links = computed(() => {
  if (!route.params.slug) return [{ label: 'Organisations', to: '/' }]
  const home = `/orgs/${organisation.slug}`
  return [
    { label: 'Projects', to: home },
    { label: 'Members', to: `${home}/members` },
    { label: 'Settings', to: `${home}/settings` },
  ]
})
const activeLink = computed(() => links.value.findLast(link => route.path.startsWith(link.to)))

async function signOut() {
  await clear()
  // A full load leaves nothing of this user in the stores.
  await navigateTo('/login', { external: true })
}
</script>

<template>
  <div class="min-h-screen md:flex">
    <aside class="flex shrink-0 flex-col gap-6 bg-slate-900 p-4 text-slate-300 md:sticky md:top-0 md:h-screen md:w-60">
      <NuxtLink to="/" class="flex items-center gap-2.5 px-2 pt-2 text-base font-semibold text-white">
        <img src="/favicon.svg" alt="" class="size-7">
        Teamspace
      </NuxtLink>

      <nav aria-label="Main" class="grid gap-1">
        <p v-if="route.params.slug" class="truncate px-3 pb-1 text-xs font-semibold tracking-wider text-slate-400 uppercase">
          {{ organisation.current?.name }}
        </p>
        <NuxtLink
          v-for="link in links"
          :key="link.to"
          :to="link.to"
          class="rounded-lg px-3 py-2 font-medium hover:text-white"
          :class="{ 'bg-white/10 text-white': link === activeLink }"
        >
          {{ link.label }}
        </NuxtLink>
      </nav>

      <div v-if="user" class="mt-auto flex items-center gap-3 border-t border-white/10 px-2 pt-4">
        <UserAvatar :name="user.name" />
        <div class="min-w-0">
          <p class="truncate font-medium text-white">
            {{ user.name }}
          </p>
          <button type="button" class="cursor-pointer text-xs hover:text-white" @click="signOut">
            Sign out
          </button>
        </div>
      </div>
    </aside>

    <main class="mx-auto w-full max-w-6xl min-w-0 p-4 md:p-8">
      <slot />
    </main>
  </div>
</template>
