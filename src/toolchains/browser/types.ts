import type { Config } from '../../core/config.ts'
import type { Diagnostic } from '../../core/diagnostic.ts'
import type { Scenario, ScenarioResult } from '../../core/scenario.ts'
import type { Level } from '../../core/verdict.ts'

export type Upstream = Config['upstreams'][number]
export type Frame = NonNullable<Diagnostic['frames']>[number]

export interface BuildRequest {
  /** Compiled into the client, so that a page can show which build served it. */
  stamp: string
  upstreams: Upstream[]
  /** Where the app gets a route that opens a session for any user, if it needs one. */
  sessionPath?: string
}

/** A finished build. Its paths are the box's. */
export interface BuiltApp {
  stamp: string
  /** The URL path that the app lives under, with no final slash. */
  basePath: string
  /** What browsers can download, and the URL path that the folder is served at. */
  publicDir: string
  /** Arguments for `node`. The server listens on `PORT`. */
  server: string[]
  /** Where a dev server is running already. The driver then starts none, and keeps its tabs and their caches. */
  origin?: string
  /** False if the app's own API is some other program, which only a stub can stand in for. */
  hasBackend: boolean
  /** Private values by name, which must never reach a browser. */
  canaries: Record<string, string>
}

export type BuildResult = { app: BuiltApp } | { failure: Diagnostic }

export interface Finding extends Diagnostic {
  /** Stands in for the message when findings are compared, where the message holds values that vary. */
  fingerprint?: string
}

export interface Visit {
  url: string
  /** Null when logged out. */
  user: string | null
  finalUrl: string
  status: number
  /** True if the app came up, with no error page in its place. */
  healthy: boolean
  findings: Finding[]
  /** The repository's components that mounted, each with the SHA-256 of the source that was bundled. */
  mounted: Record<string, string>
  links: string[]
  /** What a person can read on a healthy page. */
  text?: string
  /** Remote data requests that no stub answered, as `GET https://host/path`. */
  unanswered: string[]
  /** For a probe: Nuxt rendered a page on the server, and nothing went wrong. */
  isSoundOnServer?: boolean
  /** A PNG, in base 64. */
  screenshot?: string
}

export interface Play {
  result: ScenarioResult
  visits: Visit[]
  /** What went wrong on its pages after they had loaded, such as on a click. */
  later: Finding[]
  mounted: Visit['mounted']
}

/** What the driver in the box can do. */
export interface Driver {
  open(options: { app: BuiltApp; config: Config; upstreams: Upstream[] }): Promise<void>
  /** Starts the app on a fresh database. Returns why it did not start, if so. */
  start(): Promise<Finding | undefined>
  /** Returns why the user could not log in, if so. */
  logIn(user: string): Promise<Finding | undefined>
  visit(options: { url: string; user: string | null; screenshot: boolean }): Promise<Visit>
  /** A GET request to one of the app's routes, with no browser. */
  probe(options: { url: string; user: string | null }): Promise<Visit>
  scanBundle(level: Level): Promise<Finding[]>
  play(scenario: Scenario): Promise<Play>
}
