<script setup lang="ts">
import { computed, ref } from 'vue'
import { type Expense, formatCents } from '../expense'

const props = defineProps<{ expenses: Expense[] }>()
defineEmits<{ remove: [id: number] }>()

const search = ref('')
const shown = computed(() => props.expenses.filter(({ note }) => note.toLowerCase().includes(search.value.toLowerCase())))
</script>

<template>
  <section aria-label="Expenses">
    <input v-model="search" type="search" aria-label="Search" placeholder="Search">
    <table>
      <thead>
        <tr>
          <th>Note</th>
          <th>Category</th>
          <th>Amount</th>
          <th>Actions</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="expense in shown" :key="expense.id">
          <td>{{ expense.note }}</td>
          <td>{{ expense.category }}</td>
          <td>{{ formatCents(expense.cents) }}</td>
          <td><button :aria-label="`Delete ${expense.note}`" @click="$emit('remove', expense.id)">Delete</button></td>
        </tr>
      </tbody>
    </table>
  </section>
</template>
