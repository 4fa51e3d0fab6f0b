<script setup lang="ts">
import { ref, watch } from 'vue'
import { categories, type Category, type Draft } from '../expense'

const emit = defineEmits<{ add: [draft: Draft] }>()

const note = ref('')
const amount = ref('')
const category = ref((localStorage.getItem('pocket:category') ?? 'Food') as Category)
watch(category, (value) => localStorage.setItem('pocket:category', value))

function submit() {
  emit('add', { note: note.value, category: category.value, cents: Math.round(Number(amount.value) * 100) })
  note.value = ''
  amount.value = ''
}
</script>

<template>
  <form aria-label="New expense" @submit.prevent="submit">
    <input v-model="note" aria-label="Note" placeholder="Note">
    <input v-model="amount" aria-label="Amount" placeholder="Amount" inputmode="decimal">
    <select v-model="category" aria-label="Category">
      <option v-for="name in categories" :key="name">{{ name }}</option>
    </select>
    <button>Add</button>
  </form>
</template>
