<script setup lang="ts">
import { computed, ref, watch } from 'vue'
import { type Expense, formatCents, totalOf } from '../expense'

const props = defineProps<{ expenses: Expense[] }>()

const budget = ref(Number(localStorage.getItem('pocket:budget') ?? 200))
watch(budget, (value) => localStorage.setItem('pocket:budget', String(value)))

const total = computed(() => totalOf(props.expenses))
const largest = computed(() => props.expenses.reduce((most, expense) => (expense.cents > most.cents ? expense : most)))
</script>

<template>
  <section aria-label="Summary">
    <label>Budget <input v-model.number="budget" type="number"></label>
    <p>Spent {{ formatCents(total) }} of {{ formatCents(budget * 100) }}</p>
    <p>Largest: {{ largest.note }}</p>
  </section>
</template>
