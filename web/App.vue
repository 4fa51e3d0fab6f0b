<script setup lang="ts">
import { computed, useTemplateRef, watch, watchEffect } from 'vue'
import { refusal, saved, signIn, token } from './lib/api.ts'
import { route } from './lib/route.ts'
import { remembered } from './lib/storage.ts'
import InsightsPage from './pages/InsightsPage.vue'
import NewRunPage from './pages/NewRunPage.vue'
import RunPage from './pages/RunPage.vue'
import RunsPage from './pages/RunsPage.vue'
import SignInPage from './pages/SignInPage.vue'
import Icon from './parts/Icon.vue'
import RunView from './run/RunView.vue'

const theme = remembered('theme')
watchEffect(() => (document.documentElement.dataset.theme = theme.value))

/** Choosing the system's theme goes back to following the system. */
function switchTheme() {
  theme.value = theme.value ? '' : matchMedia('(prefers-color-scheme: dark)').matches ? 'light' : 'dark'
}

const isIn = computed(() => !saved && token.value !== '' && !refusal.value)
const path = computed(() => route.value.path)
const runId = computed(() => /^\/runs\/([^/]+)$/.exec(path.value)?.[1])
const main = useTemplateRef('main')

watch(path, () => {
  main.value?.focus({ preventScroll: true })
  scrollTo(0, 0)
})
</script>

<template>
  <header class="bar">
    <div class="inner">
      <span class="brand"><span class="mark"><Icon name="good" /></span><span :class="{ 'wide-only': isIn }">Mergeproof</span></span>
      <nav v-if="isIn" aria-label="Main">
        <a href="#/" :aria-current="path !== '/insights' && path !== '/new'">Runs</a>
        <a href="#/insights" :aria-current="path === '/insights'">Insights</a>
      </nav>
      <span class="gap" />
      <button class="button quiet" aria-label="Switch between light and dark" title="Light or dark" @click="switchTheme"><Icon name="theme" /></button>
      <a v-if="isIn" class="button primary" href="#/new"><Icon name="plus" class="wide-only" />New run</a>
    </div>
  </header>
  <main ref="main" class="inner" tabindex="-1">
    <RunView v-if="saved" :report="saved.report" />
    <SignInPage v-else-if="!isIn" />
    <RunPage v-else-if="runId" :id="runId" :key="runId" />
    <NewRunPage v-else-if="path === '/new'" />
    <InsightsPage v-else-if="path === '/insights'" />
    <RunsPage v-else />
  </main>
  <footer v-if="isIn" class="inner"><button class="button quiet small" @click="signIn('')">Sign out</button></footer>
</template>

<style scoped>
.inner { max-width: 1180px; margin-inline: auto; padding-inline: clamp(12px, 3vw, 24px); }
.bar { border-bottom: 1px solid var(--line); background: var(--surface); }
.bar .inner { display: flex; align-items: center; gap: 4px; height: 56px; }
.brand { display: flex; align-items: center; gap: 9px; margin-right: clamp(4px, 2vw, 20px); font-size: 16px; font-weight: 700; white-space: nowrap; }
.mark { display: grid; place-items: center; width: 26px; height: 26px; border-radius: 7px; background: var(--solid); color: #fff; }
.gap { flex: 1; }
nav { display: flex; gap: 2px; white-space: nowrap; }
nav a { padding: 7px 11px; border-radius: 8px; color: var(--muted); font-weight: 600; text-decoration: none; }
nav a:hover, nav a[aria-current='true'] { background: var(--sunken); color: var(--text); }
main { min-height: calc(100dvh - 110px); padding-block: 24px; }
footer { padding-bottom: 16px; text-align: right; }
</style>
