import { computed, ref } from 'vue'

type Query = Record<string, string | number | undefined>

const hash = ref(location.hash)
addEventListener('hashchange', () => (hash.value = location.hash))

/** The page lives in the address's fragment, so that a saved file and a proxy's subfolder need no server to route it. */
export const route = computed(() => {
  const [, path, search] = /^#?([^?]*)\??(.*)$/s.exec(hash.value)!
  return { path: path || '/', query: Object.fromEntries(new URLSearchParams(search)) as Record<string, string | undefined> }
})

export function withQuery(path: string, query: Query): string {
  const search = new URLSearchParams(Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []))).toString()
  return search ? `${path}?${search}` : path
}

/** A link to this page with some of its query changed. */
export const amended = (query: Query): string => `#${withQuery(route.value.path, { ...route.value.query, ...query })}`

export function replaceRoute(link: string): void {
  history.replaceState(null, '', link)
  hash.value = link
}

/** A query parameter for `v-model`. A new value leads back to the first page. */
export const queryModel = (name: string) =>
  computed({ get: () => route.value.query[name] ?? '', set: (value: string) => replaceRoute(amended({ [name]: value, page: undefined })) })

export const openNewRun = (id: string): void => location.assign(`#/runs/${encodeURIComponent(id)}`)
