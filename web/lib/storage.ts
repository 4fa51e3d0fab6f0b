import { type Ref, ref, watch } from 'vue'

/** A value that the browser remembers, if it allows that. '' forgets it. */
export function remembered(name: string): Ref<string> {
  const key = `mergeproof.${name}`
  const value = ref('')
  try {
    value.value = localStorage.getItem(key) ?? ''
    watch(value, (text) => (text ? localStorage.setItem(key, text) : localStorage.removeItem(key)))
  } catch {
    // With storage blocked, the value lasts as long as the page.
  }
  return value
}
