<script setup lang="ts">
import { ref, watch } from 'vue'
import ExpenseForm from './components/ExpenseForm.vue'
import ExpenseTable from './components/ExpenseTable.vue'
import ImportBox from './components/ImportBox.vue'
import SpendingSummary from './components/SpendingSummary.vue'
import type { Draft } from './expense'
import { loadExpenses, saveExpenses } from './storage'

const expenses = ref(loadExpenses())
watch(expenses, saveExpenses, { deep: true })

function add(draft: Draft) {
  expenses.value.push({ ...draft, id: Math.max(0, ...expenses.value.map(({ id }) => id)) + 1 })
}

function remove(id: number) {
  expenses.value = expenses.value.filter((expense) => expense.id !== id)
}
</script>

<template>
  <main>
    <h1>Pocket</h1>
    <SpendingSummary :expenses="expenses" />
    <ExpenseForm @add="add" />
    <ExpenseTable :expenses="expenses" @remove="remove" />
    <ImportBox @add="add" />
  </main>
</template>
