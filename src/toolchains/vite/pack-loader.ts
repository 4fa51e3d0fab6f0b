type Namespace = Record<string, unknown>

/** A module as Vite rewrites it for its own module runners. */
type Body = (exports: Namespace, meta: object, load: (specifier: string, use?: { importedNames?: string[] }) => Promise<Namespace>, loadLater: (specifier: string) => Promise<Namespace>, exportAll: (from: Namespace) => void, exportName: (name: string, get: () => unknown) => void) => Promise<void>

export const bodyParameters = ['exports__', 'import_meta__', 'import__', 'dynamic_import__', 'exportAll__', 'exportName__'].map((name) => `__vite_ssr_${name}`)

interface Pack {
  id: string
  bodies: Record<string, Body>
}

interface Instance {
  exports: Namespace
  done?: Promise<void>
  /** The import that it is stopped at. */
  awaits?: Instance
}

/** Runs in the page, and is sent there as text, so it can use nothing outside itself. It runs `entry` and its imports from packs, in the order that a browser would. */
export async function runPacks(entry: string, { base, packsUrl, unpacked }: { base: string; packsUrl: string; unpacked: string }): Promise<void> {
  const bodies = new Map<string, Body>()
  const held = new Set<string>()
  const instances = new Map<string, Instance>()

  async function evaluate(url: URL, body: Body, instance: Instance): Promise<void> {
    const { exports } = instance
    const exportName = (name: string, get: () => unknown) => void Object.defineProperty(exports, name, { enumerable: true, configurable: true, get })
    function exportAll(from: Namespace): void {
      for (const name of Object.keys(from)) if (name !== 'default' && !(name in exports)) exportName(name, () => from[name])
    }
    async function loadNow(specifier: string, { importedNames = [] }: { importedNames?: string[] } = {}): Promise<Namespace> {
      const { exports: found, pending } = await load(new URL(specifier, url), instance)
      function link(): void {
        const missing = importedNames.find((name) => !(name in found))
        if (missing) throw new SyntaxError(`The requested module '${specifier}' does not provide an export named '${missing}'`)
      }
      // In a cycle the exports are not all there yet. One that never comes is then an uncaught error.
      if (pending) void pending.then(link, () => {})
      else link()
      return found
    }
    const loadLater = async (specifier: string) => (await load(new URL(specifier, url))).exports
    await body(exports, { url: url.href, resolve: (specifier: string) => new URL(specifier, url).href }, loadNow, loadLater, exportAll, exportName)
  }

  async function load(url: URL, importer?: Instance): Promise<{ exports: Namespace; pending?: Promise<void> }> {
    const key = url.pathname + url.search
    if (url.origin !== location.origin || !key.startsWith(base) || key === unpacked) return { exports: await import(url.href) }
    if (!bodies.has(key)) {
      const { default: packs } = (await import(`${packsUrl}?${new URLSearchParams({ module: key, held: [...held].join() })}`)) as { default: Pack[] }
      for (const pack of packs) {
        held.add(pack.id)
        for (const [name, body] of Object.entries(pack.bodies)) bodies.set(name, body)
      }
    }
    const instance = instances.get(key) ?? { exports: Object.create(null, { [Symbol.toStringTag]: { value: 'Module' } }) as Namespace }
    instances.set(key, instance)
    for (let waiting: Instance | undefined = instance; waiting; waiting = waiting.awaits) if (waiting === importer) return { exports: instance.exports, pending: instance.done }
    if (importer) importer.awaits = instance
    // It starts a moment later, so that `done` is set by the time that its own imports look.
    await (instance.done ??= Promise.resolve().then(() => evaluate(url, bodies.get(key)!, instance)))
    if (importer) importer.awaits = undefined
    return instance
  }

  await load(new URL(entry, location.origin))
}
