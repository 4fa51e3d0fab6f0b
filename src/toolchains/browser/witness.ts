interface Tag {
  path: string
  hash: string
}
interface Instance {
  type: { __mergeproof?: Tag }
  parent: Instance | null
  isMounted: boolean
}
interface VueApp {
  $nuxt?: { isHydrating?: boolean; payload: { error?: { statusCode?: number; status?: number; message?: string; stack?: string } } }
  config: { globalProperties: { $router?: Router } }
}
interface Router {
  currentRoute: { value: { fullPath: string; matched: unknown[] } }
  /** Without `pages/`, Nuxt has a stand-in for the router, with no history. */
  options: { history?: { base: string } }
}
type VueNode = Node & { __vnode?: { ctx?: Instance }; __vueParentComponent?: Instance }

export interface PageError {
  message: string
  stack: string
  file?: string
}
export interface Mismatch {
  text: string
  file?: string
}
export interface PageState {
  stamp?: string
  /** True once the app has mounted and hydrated. */
  ready: boolean
  route?: { path: string; matched: boolean; hash: boolean }
  /** Why Nuxt shows its error page. */
  fatal?: PageError & { status: number }
  errors: PageError[]
  mismatches: Mismatch[]
  mounted: Record<string, string>
}

declare global {
  var __mergeproof: { state(): PageState; builtWith(stamp: string): void; caught(error: unknown, instance: Instance | null): void } | undefined
}

/** Runs in each page before the app, and is sent there as text, so it can use nothing outside itself. instrument.ts makes Vue report to it. */
export function witness(): void {
  const instances = new Set<Instance>()
  const errors = new Map<unknown, PageError>()
  const mismatches: Mismatch[] = []
  let stamp: string | undefined
  let app: VueApp | undefined

  const fileOf = (instance?: Instance | null): string | undefined => (instance ? (instance.type.__mergeproof?.path ?? fileOf(instance.parent)) : undefined)
  // `ctx` is the component whose template holds the node, which for slot content is not its parent.
  const ownerOf = (node: VueNode | null): string | undefined =>
    node ? (fileOf(node.__vnode?.ctx) ?? fileOf(node.__vueParentComponent) ?? ownerOf(node.parentNode)) : undefined

  function describe(value: unknown): string {
    if (value instanceof Element) return `<${value.localName}>`
    if (value instanceof Node) return value instanceof Text ? JSON.stringify(value.data) : '(nothing)'
    if (typeof value === 'symbol') return { 'v-txt': 'text', 'v-cmt': '(nothing)', 'v-fgt': 'a list or slot' }[value.description ?? ''] ?? 'static content'
    return typeof value === 'object' ? 'a component' : String(value)
  }

  function caught(error: unknown, instance: Instance | null = null) {
    const { message = String(error), stack = '', name = '' } = (error ?? {}) as Partial<Error>
    if (!errors.has(error)) errors.set(error, { message: name ? `${name}: ${message}` : String(message), stack: String(stack), file: fileOf(instance) })
  }
  // A failed image also fires `error`, and so does a ResizeObserver that is merely behind. Neither has an `error` value.
  addEventListener('error', (event) => event.error != null && caught(event.error))
  addEventListener('unhandledrejection', (event) => caught(event.reason))

  for (const level of ['warn', 'error'] as const) {
    const original = console[level]
    console[level] = (...parts: unknown[]) => {
      const head = typeof parts[0] === 'string' ? parts[0] : ''
      const file = ownerOf(parts.find((part) => part instanceof Node) ?? null)
      if (/^\[Vue warn\]: Hydration .*mismatch/.test(head)) mismatches.push({ text: parts.map(describe).join(' '), file })
      else if (head.startsWith('Hydration completed but') && mismatches.length === 0) mismatches.push({ text: head })
      original(...parts)
    }
  }

  function emit(event: string, subject: VueApp, ...rest: unknown[]) {
    // Libraries mount small apps of their own, for a toast or a dialog.
    if (event === 'app:init' && (!app || subject.$nuxt || (!app.$nuxt && subject.config.globalProperties.$router))) app = subject
    if (event === 'component:added' && (rest[2] as Instance).type.__mergeproof) instances.add(rest[2] as Instance)
  }
  Object.assign(globalThis, { __VUE_DEVTOOLS_GLOBAL_HOOK__: { emit, on() {}, once() {}, off() {} } })

  function state(): PageState {
    const router = app?.config.globalProperties.$router
    const route = router?.currentRoute.value
    const fatal = app?.$nuxt?.payload.error
    const tags = [...instances].flatMap(({ isMounted, type }) => (isMounted && type.__mergeproof) || [])
    return {
      stamp,
      ready: Boolean(app) && !app?.$nuxt?.isHydrating,
      route: router && route && { path: route.fullPath, matched: route.matched.length > 0, hash: Boolean(router.options.history?.base.includes('#')) },
      fatal: fatal ? { status: Number(fatal.status ?? fatal.statusCode ?? 500), message: String(fatal.message), stack: String(fatal.stack ?? '') } : undefined,
      errors: [...errors.values()],
      mismatches,
      mounted: Object.fromEntries(tags.map(({ path, hash }) => [path, hash])),
    }
  }
  globalThis.__mergeproof = { state, caught, builtWith: (value) => void (stamp = value) }
}
