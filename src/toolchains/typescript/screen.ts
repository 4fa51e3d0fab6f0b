/** Runs in the box: TypeScript 7 looks through a whole program, so that the repository's compiler need only check the files that it points out. */
import type { Program, SourceFile } from '@typescript/typescript6'
import { createFileSystemLayer } from 'typescript/fs'
import { API, type Snapshot } from 'typescript/sync'

const extensions = ['', '.js', '.jsx', '.ts', '.tsx']

let native: API | undefined
/** Each keeps its parsed files for the next. */
const snapshots = new Map<string, Snapshot>()
/** Projects that the two compilers do not read alike. */
const unfit = new Set<string>()

/** A component goes by the name under which any compiler finds its generated code. */
const nameOf = (file: SourceFile) => (file.fileName.endsWith('.vue') ? file.fileName + extensions[(file as SourceFile & { scriptKind: number }).scriptKind] : file.fileName)

/** The compilers may list either or both of two copies of a package, and of two declarations of one module, such as `a.vue.d.ts` and `a.d.vue.ts`. */
const withoutCopies = (paths: readonly string[]) => new Set(paths.map((path) => path.replace(/.*\/node_modules\/(.*?)(\.(d|vue|[cm]?[jt]s))*$/, '$1')))

function look(config: string, program: Program): Set<string> | undefined {
  const files = program.getSourceFiles()
  const roots = new Set(program.getRootFileNames())
  const ownConfig = config.replace(/\.json$/, '.native.json')
  // The built-in declarations are the repository's compiler's too.
  const listed = files.filter((file) => roots.has(file.fileName) || program.isSourceFileDefaultLibrary(file)).map(nameOf)
  const settings = { extends: config, compilerOptions: { noEmit: true, noLib: true, lib: null }, files: listed, include: [] }
  const generated = files.filter((file) => nameOf(file) !== file.fileName).map((file) => [nameOf(file), file.text] as const)
  const fileSystem = createFileSystemLayer([[ownConfig, JSON.stringify(settings)], ...generated])
  const snapshot = (native ??= new API({ cwd: process.cwd() })).createSnapshot({ fileSystem, openProjects: [ownConfig], fileNotifications: { invalidateAll: true } })
  snapshots.get(config)?.dispose()
  snapshots.set(config, snapshot)

  const seen = snapshot.getConfiguredProject(ownConfig)!.program
  const names = new Map(files.map((file) => [nameOf(file), file.fileName]))
  const differing = withoutCopies(seen.getSourceFileNames()).symmetricDifference(withoutCopies([...names.keys()]))
  if (differing.size || seen.getConfigFileParsingDiagnostics().length || seen.getProgramDiagnostics().length) return undefined
  return new Set([...seen.getSyntacticDiagnostics(), ...seen.getSemanticDiagnostics()].flatMap(({ fileName = '' }) => names.get(fileName) ?? []))
}

/** The files in which TypeScript 7 finds anything. Undefined unless it takes the same options to the same files. */
export function suspectsIn(config: string, program: Program): Set<string> | undefined {
  // Earlier compilers have other defaults, which this option covers.
  if (unfit.has(config) || !program.getCompilerOptions().strict) return undefined
  try {
    const suspects = look(config, program)
    if (suspects) return suspects
  } catch {
    // It may have died, or have no build for this machine.
  }
  unfit.add(config)
  return undefined
}
