import { onScopeDispose, ref, shallowRef, watch, watchEffect } from 'vue'
import { messageOf } from '../../src/core/errors.ts'
import { type ApiError, attachment, exchange } from './api.ts'

const clockMs = 250

/** Keeps asking for `path` while the page is visible. The last good answer stays through an error. */
export function usePolled<Data>(path: () => string, pauseMs: (data: Data | undefined) => number) {
  const data = shallowRef<Data>()
  const error = shallowRef<ApiError>()
  const nudges = ref(0)
  const refresh = () => void nudges.value++

  watch([path, nudges], ([current], _, onCleanup) => {
    const controller = new AbortController()
    const { signal } = controller
    let etag: string | undefined
    let timer: number | undefined
    async function ask() {
      try {
        const answer = await exchange<Data>(current, { etag, signal })
        if (signal.aborted) return
        etag = answer.etag
        data.value = answer.data ?? data.value
        error.value = undefined
      } catch (cause) {
        if (signal.aborted) return
        error.value = cause as ApiError
      }
      if (!document.hidden) timer = window.setTimeout(ask, pauseMs(data.value))
    }
    document.addEventListener('visibilitychange', refresh, { signal })
    onCleanup(() => {
      controller.abort()
      clearTimeout(timer)
    })
    void ask()
  }, { immediate: true })
  return { data, error, refresh }
}

/** For a button: one piece of work at a time, and why it failed. */
export function useAction() {
  const isBusy = ref(false)
  const failure = ref('')
  async function perform(work: () => Promise<unknown>) {
    if (isBusy.value) return
    isBusy.value = true
    failure.value = ''
    await work().catch((error: unknown) => (failure.value = messageOf(error)))
    isBusy.value = false
  }
  return { isBusy, failure, perform }
}

export function useAttachment(runId: string, name: string) {
  const content = ref<string>()
  const { failure, perform } = useAction()
  void perform(async () => (content.value = await attachment(runId, name)))
  return { content, failure }
}

/** The time, ticking while `isLive`. */
export function useNow(isLive: () => boolean) {
  const now = ref(Date.now())
  const timer = setInterval(() => isLive() && (now.value = Date.now()), clockMs)
  onScopeDispose(() => clearInterval(timer))
  return now
}

export function useTitle(title: () => string): void {
  watchEffect(() => (document.title = `${title()} · Mergeproof`))
}
