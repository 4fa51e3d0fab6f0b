import { useExpenses } from './composables/useExpenses'

Object.assign(window, { useExpenses })
