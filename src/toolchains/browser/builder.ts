import { mkdirSync, writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { text } from 'node:stream/consumers'
import { pathToFileURL } from 'node:url'
import { stripVTControlCharacters } from 'node:util'
import { ResolverFactory } from 'oxc-resolver'
import { messageOf } from '../../core/errors.ts'
import { useHeadStart } from '../head-start.ts'
import { optimiseLess } from '../tiering.ts'
import { finding } from './findings.ts'
import { buildResultFile, sourcePath, workDir } from './places.ts'
import type { BuildRequest, BuildResult, BuiltApp, Finding } from './types.ts'

/** As Rollup, Rolldown, esbuild and PostCSS throw them. */
interface BundlerError {
  message?: string
  stack?: string
  id?: string
  loc?: { file?: string; line?: number }
  location?: { file?: string; line?: number }
  errors?: BundlerError[]
}

/** Errors then name the source's own variables. Styles are still minified, which is where some of their faults show. */
export const readableBuild = { minify: false, cssMinify: true, reportCompressedSize: false }

const resolver = new ResolverFactory({ conditionNames: ['node', 'import'] })

/** The file that `import name` would load in `dir`: the repository's own copy of a package. */
export const resolveFrom = (dir: string, name: string): string | undefined => resolver.sync(dir, name).path

export async function importFrom<Module>(dir: string, name: string): Promise<Module> {
  const file = resolveFrom(dir, name)
  if (!file) throw new Error(`${name} is not installed.`)
  return (await import(pathToFileURL(file).href)) as Module
}

/** Loads those of these packages that code in the working folder could import. */
export async function importInstalled(names: string[]): Promise<void> {
  for (const name of names) if (resolveFrom(process.cwd(), name)) await importFrom(process.cwd(), name)
}

function toFailure(thrown: unknown): Finding {
  const outer: BundlerError = typeof thrown === 'object' && thrown ? thrown : {}
  const error = outer.errors?.[0]?.message ? outer.errors[0] : outer
  const message = stripVTControlCharacters(error.message ?? messageOf(thrown)).replace(/^\s+at .*\n?/gm, '')
  const given = error.loc ?? error.location ?? outer.errors?.[0]?.location
  const named = [...`${message}\n${error.stack}`.matchAll(/(\/[^\s'"`:?]+\.\w+)(?:\?[^\s:]*)?(?::(\d+))?/g)].map(([, file, line]) => ({ file, line: Number(line) }))
  const places = [{ file: given?.file ?? error.id, line: given?.line }, ...named].flatMap(({ file, line }) => {
    const path = file && sourcePath(resolve(file.replace(/\?.*/, '')))
    return path ? { path, line } : []
  })
  const path = places[0]?.path
  return { ...finding('build', `The build fails: ${message}`, [], path), line: places.find((place) => place.path === path && place.line)?.line ?? null }
}

/** The whole of a build script in the box: the request comes on stdin, and the result goes to a file. */
export async function runBuild(build: (request: BuildRequest) => Promise<Omit<BuiltApp, 'stamp'>>, warmUp: () => Promise<unknown>): Promise<never> {
  optimiseLess()
  await useHeadStart(warmUp)
  const request = JSON.parse(await text(process.stdin)) as BuildRequest
  mkdirSync(workDir, { recursive: true })
  // Prerendering calls the same APIs as the server.
  if (request.upstreams.length > 0) (await import('./stub-requests.ts')).stubRequests(request.upstreams)
  const result: BuildResult = await build(request).then(
    (app) => ({ app: { ...app, stamp: request.stamp } }),
    (error: unknown) => ({ failure: toFailure(error) }),
  )
  writeFileSync(buildResultFile, JSON.stringify(result))
  // Modules leave watchers and timers behind.
  process.exit(0)
}
