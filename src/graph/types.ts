import type { FileTree } from '../core/tree.ts'

export type Side = 'app' | 'server' | 'shared'

export interface SymbolNode {
  name: string
  path: string
  kind: 'function' | 'class' | 'type' | 'constant' | 'component' | 'store' | 'handler'
  exported: boolean
  line: number
  /** Offsets into the file's text. */
  start: number
  end: number
}

export interface Edge {
  kind: 'imports' | 'calls' | 'extends' | 'implements' | 'renders' | 'fetches-route' | 'tests'
  /** `symbol` is absent at a file's top level. */
  from: { path: string; symbol?: string }
  to: { path: string; symbol?: string }
  line: number
  /** True when no import statement declares it. */
  auto: boolean
}

export type Resolution =
  | { kind: 'local'; path: string }
  | { kind: 'package'; name: string }
  /** Node's own modules, and those that the framework makes: `#imports`, `virtual:pwa`. */
  | { kind: 'builtin' | 'virtual' }
  /** A relative or aliased path with no file behind it. */
  | { kind: 'missing' }

/** A name that needs no import. `path` is absent when the framework or a module provides it. */
export interface AutoImport {
  name: string
  side: Side
  path?: string
}

export interface Route {
  /** As the router writes it: `/orders/:id`. */
  pattern: string
  path: string
  /** For a server route that answers one method only. */
  method?: string
}

export interface Impact {
  tests: string[]
  /** `components` are the changed components, layouts and pages that this page can mount. */
  pages: (Route & { components: string[] })[]
  /** True when a change reaches further than edges show (a config, a plugin, a style sheet). The lists are then complete lists. */
  everything: boolean
}

export interface Graph {
  tree: FileTree
  autoImports: readonly AutoImport[]
  /** Components that need no import, by PascalCase name. */
  components: readonly Omit<AutoImport, 'side'>[]
  /** True if `autoImports`, `components` and `apiRoutes` include what installed modules add. */
  complete: boolean
  pages: readonly Route[]
  apiRoutes: readonly Route[]
  sideOf(path: string): Side
  resolveImport(from: string, specifier: string): Resolution
  symbolsIn(path: string): readonly SymbolNode[]
  symbolsNamed(name: string): readonly SymbolNode[]
  edgesFrom(path: string): readonly Edge[]
  edgesTo(path: string): readonly Edge[]
}
