<script setup lang="ts">
import { computed } from 'vue'
import type { RunReport } from '../../src/pipeline/report.ts'
import { webLink } from '../lib/words.ts'
import Markdown from '../parts/Markdown.vue'
import Panel from '../parts/Panel.vue'
import Words from '../parts/Words.vue'

const props = defineProps<{ report: RunReport }>()
const ticket = computed(() => props.report.ticket)
const plan = computed(() => props.report.plan)
const files = computed(() => [...(plan.value?.contract.map((file) => ({ ...file, owner: 'contract' })) ?? []), ...(plan.value?.targets ?? [])])
const spaced = (text: string) => text.replaceAll(/\s+/g, ' ')
const lists = computed(() => Object.entries({ 'Edge cases': plan.value?.edgeCases, 'Agreed names': plan.value?.names }).filter(([, items]) => items?.length))
</script>

<template>
  <div class="halves">
    <Panel heading="Ticket" :hint="ticket.id">
      <div class="stack padded">
        <h3>{{ ticket.title || 'Untitled' }}</h3>
        <a v-if="webLink(ticket.url)" :href="ticket.url" rel="noreferrer">{{ ticket.url }}</a>
        <Markdown v-if="ticket.body" :text="ticket.body" />
        <ul v-if="ticket.criteria.some((text) => !spaced(ticket.body).includes(spaced(text)))" class="bullets"><li v-for="text in ticket.criteria" :key="text">{{ text }}</li></ul>
        <p v-if="ticket.attachments.length > 0" class="muted">Attached: {{ ticket.attachments.map(({ name }) => name).join(', ') }}</p>
      </div>
    </Panel>
    <Panel v-if="plan" heading="Plan" :hint="`${plan.kind} · ${plan.category}`">
      <div class="stack padded">
        <p class="prose"><Words :text="plan.summary" /></p>
        <ul class="stack tight">
          <li v-for="{ path, owner, purpose } in files" :key="path"><code>{{ path }}</code> <span class="tag">{{ owner }}</span><p class="muted"><Words :text="purpose" /></p></li>
        </ul>
        <div v-for="[heading, items] in lists" :key="heading" class="stack tight">
          <h3>{{ heading }}</h3>
          <ul class="bullets"><li v-for="item in items" :key="item"><Words :text="item" /></li></ul>
        </div>
      </div>
    </Panel>
  </div>
</template>
