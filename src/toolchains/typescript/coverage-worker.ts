import { createRequire } from 'node:module'
import { dirname } from 'node:path'
import { defineWorker } from '../worker.ts'

type SyntaxNode = object

/** The little of TypeScript's API that this needs. */
interface Compiler {
  sys: { readFile(path: string): string | undefined; fileExists(path: string): boolean }
  TypeFlags: { Any: number }
  ScriptKind: { Deferred: number }
  getParsedCommandLineOfConfigFile(...args: unknown[]): { options: object; fileNames: string[] }
  createCompilerHost(options: object, setParents: boolean): Compiler['sys']
  createProgram(files: string[], options: object, host: object): {
    getSourceFile(path: string): SyntaxNode | undefined
    getTypeChecker(): { getTypeAtLocation(node: SyntaxNode): { flags: number } }
  }
  isIdentifier(node: SyntaxNode): boolean
  isTypeNode(node: SyntaxNode): boolean
  isImportDeclaration(node: SyntaxNode): boolean
  forEachChild(node: SyntaxNode, visit: (child: SyntaxNode) => void): void
}

export interface TypeCoverage {
  typed: number
  total: number
}

interface Request {
  compiler: string
  configs: string[]
  /** The files that count. A component has its scripts as `text`. */
  files: { path: string; text?: string }[]
}

/** Counts the identifiers outside imports and type annotations, and those of them whose type is not `any`. */
export const countTyped = defineWorker(import.meta, 'TypeScript', async ({ compiler, configs, files }: Request): Promise<TypeCoverage> => {
  const ts = createRequire(`${dirname(compiler)}/`)(compiler) as Compiler
  const nameOf = (path: string) => path.replace(/\.vue$/, '.vue.ts')
  const texts = new Map(files.flatMap(({ path, text }) => (text === undefined ? [] : [[nameOf(path), text] as const])))
  const waiting = new Set(files.map(({ path }) => nameOf(path)))
  const coverage = { typed: 0, total: 0 }
  for (const config of configs) {
    const components = [{ extension: 'vue', isMixedContent: true, scriptKind: ts.ScriptKind.Deferred }]
    const { options, fileNames } = ts.getParsedCommandLineOfConfigFile(config, {}, ts.sys, undefined, undefined, components)
    const host = ts.createCompilerHost(options, true)
    host.readFile = (path) => texts.get(path) ?? ts.sys.readFile(path)
    host.fileExists = (path) => texts.has(path) || ts.sys.fileExists(path)
    const program = ts.createProgram(fileNames.map(nameOf), options, host)
    const checker = program.getTypeChecker()
    const visit = (node: SyntaxNode): void => {
      if (ts.isTypeNode(node) || ts.isImportDeclaration(node)) return
      if (!ts.isIdentifier(node)) return ts.forEachChild(node, visit)
      coverage.total++
      if (!(checker.getTypeAtLocation(node).flags & ts.TypeFlags.Any)) coverage.typed++
    }
    for (const path of fileNames.map(nameOf)) {
      const file = program.getSourceFile(path)
      if (file && waiting.delete(path)) visit(file)
    }
  }
  return coverage
})
