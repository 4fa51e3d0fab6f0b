import { useStored } from './composables/useStored'

Object.assign(window, { useStored })
