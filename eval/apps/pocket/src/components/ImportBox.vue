<script setup lang="ts">
import { ref } from 'vue'
import { parseCsv } from '../csv'
import type { Draft } from '../expense'

const emit = defineEmits<{ add: [draft: Draft] }>()

const open = ref(false)
const text = ref('')

function submit() {
  for (const draft of parseCsv(text.value)) emit('add', draft)
  text.value = ''
  open.value = false
}
</script>

<template>
  <section aria-label="Import">
    <button :aria-expanded="open" @click="open = !open">Paste CSV</button>
    <form v-if="open" @submit.prevent="submit">
      <textarea v-model="text" aria-label="CSV" placeholder="note, category, amount" />
      <button>Import</button>
    </form>
  </section>
</template>
