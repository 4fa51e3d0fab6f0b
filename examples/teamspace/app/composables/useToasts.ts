interface Toast {
  kind: 'success' | 'error'
  message: string
}

/** Messages that the app shows in a corner. A success fades; an error stays until it is dismissed. */
export function useToasts() {
  const toasts = useState<Toast[]>('toasts', () => [])

  function dismiss(message: string) {
    toasts.value = toasts.value.filter(toast => toast.message !== message)
  }

  function show(kind: Toast['kind'], message: string) {
    dismiss(message)
    toasts.value.push({ kind, message })
    if (kind === 'success') setTimeout(() => dismiss(message), 4000)
  }

  return {
    toasts,
    dismiss,
    success: (message: string) => show('success', message),
    error: (message: string) => show('error', message),
  }
}
