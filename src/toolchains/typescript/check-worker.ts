import type * as TypeScript from '@typescript/typescript6'
import { defineWorker } from '../worker.ts'
import { type Compiler, loadCompiler, type Loaded } from './load-compiler.ts'

type Program = TypeScript.Program
type SourceFile = TypeScript.SourceFile

export interface CheckRequest {
  /** The folders of the `typescript` package and, for components, of `vue-tsc`. */
  compiler: string
  vueTsc?: string
  configs: string[]
  /** Changes when files come, go or are generated anew. */
  layout: string
  options: TypeScript.CompilerOptions
  /** For the quick pass: files that did not change are checked again only if an edit can reach them, and TypeScript 7 or their past speaks against them. */
  screened: boolean
  /** Also starts all that a later edit will need. */
  rehearse?: boolean
}

/** As the compiler's command would print them. */
export interface CheckedProject {
  output: string
  files: string[]
  /** False if a syntax or config error came first. */
  checked: boolean
  /** True if some files pass on TypeScript 7's word. */
  screened?: boolean
}

interface Project {
  layout: string
  settings: string
  commandLine: TypeScript.ParsedCommandLine
  sources: Map<string, Source>
  resolutions: TypeScript.ModuleResolutionCache
  /** For each question that the compiler has put to the repository's folders, whether the answer still holds. */
  probes: Map<string, () => boolean>
  program?: Program
  /** The last program under other roots. vue-tsc can only take over its generated code while it lives. */
  replaced?: Program
  /** The text of each of the repository's files in `program`. */
  texts: Map<string, string | undefined>
  errors: Map<string, string>
  /** The surfaces in `program` that have been worked out. */
  surfaces: Map<string, string | undefined>
  /** True if every file was checked in this very program. */
  isWhole?: boolean
  screened?: boolean
  result?: CheckedProject
}

interface Source {
  text: string
  file: SourceFile
}

const rehearsedFiles = 20

const projects = new Map<string, Project>()
/** Projects share parsed declarations, as they do under `tsc --build`. */
const declarations = new Map<string, Source>()
let ts: Compiler
let loaded: Loaded
let disk: Pick<TypeScript.System, 'readFile' | 'fileExists' | 'directoryExists' | 'realpath'>

const installedPlace = /\/node_modules\/(?!\.)|\/node_modules\/\.pnpm\//
const packageFolder = /^.*\/node_modules\/(@[^/]+\/)?[^./][^/]*/
const realFolders = new Map<string, string>()

/** A link to a package of the workspace lies among the installed ones, and leads to files that change. */
function isInstalled(path: string): boolean {
  const folder = packageFolder.exec(path)?.[0]
  if (folder && !realFolders.has(folder)) realFolders.set(folder, ts.sys.realpath!(folder))
  return installedPlace.test(folder ? realFolders.get(folder)! : path)
}

/** Installed packages are read-only, so the disk is asked about each of their paths once. */
function remember<Value>(ask: (path: string) => Value): (path: string) => Value {
  const answers = new Map<string, Value>()
  return (path) => (!isInstalled(path) ? ask(path) : answers.has(path) ? (answers.get(path) as Value) : answers.set(path, ask(path)).get(path)!)
}

function hostFor({ commandLine, sources, resolutions, probes }: Project): TypeScript.CompilerHost {
  disk ??= { readFile: remember(ts.sys.readFile), fileExists: remember(ts.sys.fileExists), directoryExists: remember(ts.sys.directoryExists), realpath: remember(ts.sys.realpath!) }
  const noted = <Answer>(name: string, ask: (path: string) => Answer) => (path: string) => {
    const answer = ask(path)
    if (!isInstalled(path) && !probes.has(name + path)) probes.set(name + path, () => String(ask(path)) === String(answer))
    return answer
  }
  return {
    ...ts.createCompilerHost(commandLine.options),
    readFile: noted('text', disk.readFile),
    fileExists: noted('file', disk.fileExists),
    directoryExists: noted('folder', disk.directoryExists),
    realpath: noted('link', disk.realpath!),
    getDirectories: noted('list', ts.sys.getDirectories),
    // vue-tsc resolves imports itself. Without this, the compiler would then parse a package's manifest again for each of its files.
    getModuleResolutionCache: () => resolutions,
    jsDocParsingMode: ts.JSDocParsingMode?.ParseForTypeErrors,
    getSourceFile(path, how) {
      const text = disk.readFile(path)
      if (text === undefined) return void noted('file', disk.fileExists)(path)
      if (loaded.parsesComponentsAnew && path.endsWith('.vue')) return ts.createSourceFile(path, text, how)
      const cache = /\.d\.[cm]?ts$/.test(path) ? declarations : sources
      const key = `${typeof how === 'object' ? how.impliedNodeFormat : ''} ${path}`
      if (cache.get(key)?.text !== text) cache.set(key, { text, file: ts.createSourceFile(path, text, how) })
      return cache.get(key)!.file
    },
  }
}

/** All that other files can see of this one. Undefined where that cannot be told. */
function surfaceOf(program: Program, path: string): string | undefined {
  const file = program.getSourceFile(path)
  if (!file || file.isDeclarationFile || !ts.isExternalModule(file) || path.endsWith('.json')) return undefined
  let surface: string | undefined
  // The last argument, which the compiler's own watch mode passes too, emits whatever the options say.
  const emit = program.emit as (...args: unknown[]) => TypeScript.EmitResult
  const { diagnostics } = emit(file, (name: string, text: string) => name.endsWith('.map') || (surface = text), undefined, true, undefined, true)
  // Declarations give a private member no type, although `object['member']` has one.
  return diagnostics.length || /^\s*private /m.test(surface ?? '') ? undefined : surface
}

const print = (errors: readonly TypeScript.Diagnostic[]) =>
  ts.formatDiagnostics(ts.sortAndDeduplicateDiagnostics(errors), { getCurrentDirectory: () => process.cwd(), getCanonicalFileName: (path) => path, getNewLine: () => '\n' })

const namesIn = (program: Program) => program.getSourceFiles().map(({ fileName }) => fileName)

/** The compiler's own order: each kind of error is only looked for if there is none of the kind before. */
function report({ errors, commandLine: { options } }: Project, program: Program): CheckedProject {
  const files = namesIn(program)
  const early = print(program.getSyntacticDiagnostics()) || print([...program.getOptionsDiagnostics(), ...program.getGlobalDiagnostics()])
  const config = print(program.getConfigFileParsingDiagnostics())
  if (early) return { output: config + early, files, checked: false }
  for (const file of program.getSourceFiles()) if (!errors.has(file.fileName)) errors.set(file.fileName, print(program.getSemanticDiagnostics(file)))
  const declares = (options.declaration || options.composite) && ts.versionMajorMinor >= '5.6'
  const semantic = files.toSorted().map((path) => errors.get(path)).join('')
  return { output: config + (semantic || (declares ? print(program.getDeclarationDiagnostics()) : '')), files, checked: true }
}

const settingsOf = ({ options, raw, fileNames, projectReferences, errors }: TypeScript.ParsedCommandLine) => JSON.stringify([options, raw, fileNames, projectReferences, print(errors)])

/** The project as it stands, unless a new layout gives it other settings or roots, or could lead an import elsewhere. */
function projectFor(config: string, { layout, options, vueTsc }: CheckRequest): Project {
  const kept = projects.get(config)
  if (kept?.layout === layout) return kept
  const components = [{ extension: 'vue', isMixedContent: true, scriptKind: ts.ScriptKind.Deferred }]
  const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic: () => {} }
  const commandLine = ts.getParsedCommandLineOfConfigFile(config, { ...options, noEmit: true, removeComments: true, stripInternal: false }, host, undefined, undefined, vueTsc ? components : [])!
  const settings = settingsOf(commandLine)
  if (kept?.settings === settings && kept.probes.values().every((holds) => holds())) return Object.assign(kept, { layout })
  const resolutions = ts.createModuleResolutionCache(process.cwd(), (path) => path, commandLine.options)
  return projects.set(config, { layout, settings, commandLine, resolutions, replaced: kept?.program, probes: new Map(), sources: kept?.sources ?? new Map(), texts: new Map(), errors: new Map(), surfaces: new Map() }).get(config)!
}

/** The quick pass checks the edited files alone if their surfaces are as they were. */
async function check(config: string, request: CheckRequest): Promise<CheckedProject> {
  const { texts: earlier, errors: known } = projects.get(config) ?? {}
  const project = projectFor(config, request)
  const { commandLine, program: old, errors, surfaces } = project
  const edited = [...project.texts].filter(([path, text]) => ts.sys.readFile(path) !== text).map(([path]) => path)
  if (project.result && !edited.length && (request.screened || project.isWhole)) return project.result

  const before = request.screened && edited.map((path) => surfaces.get(path) ?? surfaceOf(old!, path))
  const configFileParsingDiagnostics = ts.getConfigFileParsingDiagnostics(commandLine)
  const { fileNames: rootNames, projectReferences } = commandLine
  const program = ts.createProgram({ rootNames, options: commandLine.options, projectReferences, configFileParsingDiagnostics, host: hostFor(project), oldProgram: old })
  const isContained = old && before && String(namesIn(old).sort()) === String(namesIn(program).sort()) && edited.every((path, at) => before[at] && before[at] === surfaceOf(program, path))
  const texts = new Map(namesIn(program).filter((path) => !isInstalled(path)).map((path) => [path, ts.sys.readFile(path)]))
  if (isContained) {
    for (const [at, path] of edited.entries()) {
      errors.delete(path)
      surfaces.set(path, before[at])
    }
  } else {
    const suspects = request.screened && earlier && (await import('./screen.ts')).suspectsIn(config, program)
    const sound = suspects ? namesIn(program).filter((path) => !suspects.has(path) && known?.get(path) === '' && earlier.get(path) === texts.get(path)) : []
    Object.assign(project, { errors: new Map(sound.map((path) => [path, ''])), surfaces: new Map(), screened: sound.length > 0 })
  }
  Object.assign(project, { program, replaced: undefined, texts, isWhole: !project.errors.size })
  return (project.result = { ...report(project, program), screened: project.screened })
}

/** Has TypeScript 7 read the program, and works out surfaces while that is cheap: the checker has just seen every file. */
async function rehearse(config: string): Promise<void> {
  const { program, texts, surfaces } = projects.get(config)!
  ;(await import('./screen.ts')).suspectsIn(config, program!)
  for (const path of [...texts.keys()].filter((each) => !each.endsWith('.d.ts')).slice(0, rehearsedFiles)) surfaces.set(path, surfaceOf(program!, path))
}

/** The repository's compiler as a library, which keeps its programs from one tree to the next. Undefined for a full proof that they cannot serve. */
export const checkInPlace = defineWorker(import.meta, 'TypeScript', async (request: CheckRequest): Promise<CheckedProject[] | undefined> => {
  loaded ??= loadCompiler(request.compiler, request.vueTsc)
  ts = loaded.ts
  if (loaded.mayBeStale && !request.screened) return undefined
  const checked: CheckedProject[] = []
  for (const config of request.configs) checked.push(await check(config, request))
  for (const config of request.rehearse ? request.configs : []) await rehearse(config)
  return checked
}, { canStay: true })
