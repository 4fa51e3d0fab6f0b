/** Runs a form's action once at a time, and keeps its failure as a message. */
export function useSubmit(action: () => Promise<unknown>) {
  const pending = ref(false)
  const error = ref('')

  async function submit() {
    if (pending.value) return
    pending.value = true
    error.value = ''
    try {
      await action()
    }
    catch (cause) {
      error.value = errorMessage(cause)
    }
    finally {
      pending.value = false
    }
  }

  return { submit, pending, error }
}
