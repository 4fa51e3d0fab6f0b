export const categories = ['Food', 'Travel', 'Home'] as const

export type Category = (typeof categories)[number]

export interface Expense {
  id: number
  note: string
  category: Category
  cents: number
}

export type Draft = Omit<Expense, 'id'>

export const formatCents = (cents: number): string => `$${(cents / 100).toFixed(2)}`

export const totalOf = (expenses: Expense[]): number => expenses.reduce((sum, { cents }) => sum + cents, 0)
