import { ref } from 'vue'
import { useSearch } from './composables/useSearch'

Object.assign(window, { ref, useSearch })
