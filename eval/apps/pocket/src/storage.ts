import type { Expense } from './expense'

const key = 'pocket:expenses'

const samples: Expense[] = [
  { id: 1, note: 'Groceries', category: 'Food', cents: 4000 },
  { id: 2, note: 'Train', category: 'Travel', cents: 2500 },
  { id: 3, note: 'Lamp', category: 'Home', cents: 2500 },
  { id: 4, note: 'Coffee', category: 'Food', cents: 1000 },
]

export function loadExpenses(): Expense[] {
  const stored = localStorage.getItem(key)
  return stored ? JSON.parse(stored) : structuredClone(samples)
}

export function saveExpenses(expenses: Expense[]): void {
  localStorage.setItem(key, JSON.stringify(expenses))
}
