import { keyOf } from '../../core/hash.ts'
import { isPython, isTestCode } from '../../core/paths.ts'
import type { Graph } from '../../graph/types.ts'
import type { BoxSpec } from '../../sandbox/types.ts'
import { dig } from '../../syntax/tables.ts'
import { cached } from '../../core/cache.ts'
import { shell, withBox } from '../../workspace/commands.ts'
import { contain } from '../../workspace/links.ts'
import { inDir } from '../../workspace/manifest.ts'
import type { Environment } from '../../workspace/types.ts'
import type { Finding } from '../findings.ts'
import type { TypeRun } from '../typescript/check.ts'
import { crashOf, guestPathOf, isInside, repoPathOf, type Sources, type Workbench } from '../workbench.ts'
import { settingsFor, sourceRoots } from './settings.ts'
import { runTool, toolName } from './tools.ts'

const guestCache = '/opt/mypy-cache'

/** Left out where the settings name no files. Written so that both Python and JavaScript can read it. */
const aside = String.raw`(^|/)(tests?/|(test_[^/]*|[^/]*_test|tests|conftest|setup|noxfile)\.py$)|^(\./)?(docs?|examples?|build)/`

export const isCheckedByMypy = (path: string): boolean => isPython(path) && !isTestCode(path) && !new RegExp(aside).test(path)

/** Without settings, most code has no annotations and most packages no stubs. It is still checked as far as inference goes. */
const unconfigured = ['--config-file=', '--ignore-missing-imports', '--check-untyped-defs', '--disable-error-code=var-annotated', '--disable-error-code=import-untyped']
const reporting = ['--show-column-numbers', '--show-error-codes', '--no-pretty', '--no-color-output', '--hide-error-context', '--hide-error-end', '--error-summary', '--soft-error-limit=-1']

function optionsFor(sources: Sources): string[] {
  const settings = settingsFor(sources, 'mypy')
  return [...(settings ? [`--config-file=${guestPathOf(settings.path)}`] : unconfigured), ...reporting]
}

/** A cache that holds the packages that the base imports, and none of the repository's own modules. Those take most of a cold run. */
export async function mypyMounts(base: Graph, environment: Environment): Promise<NonNullable<BoxSpec['mounts']>> {
  const fill = (dir: string) =>
    withBox(environment.openBox({ mounts: [{ host: dir, guest: guestCache, writable: true }] }), async (box) => {
      const imports = base.tree.paths.filter(isCheckedByMypy).flatMap((path) => base.factsOf(path)?.imports.filter(({ specifier }) => /^(builtin|package)$/.test(base.resolveImport(path, specifier).kind)) ?? [])
      const program = [...new Set(imports.map(({ specifier }) => `import ${specifier}`))].join('\n')
      await runTool({ box, project: base.project }, ['mypy', ...optionsFor(base), '--cache-dir', guestCache, '-c', program || 'pass'])
      contain(dir)
    })
  return [{ host: await cached('environments', keyOf('mypy', environment.installedDir, optionsFor(base), settingsFor(base, 'mypy')), fill), guest: guestCache }]
}

function findingsIn(output: string, root: string): Finding[] {
  return [...output.matchAll(/^(.+?)(?::(\d+))?(?::(\d+))?: error: (.*?)(?: {2}\[([\w-]+)\])?$/gm)].map(([, path, line, column, message = '', code = 'error']) => (
    { code, path: repoPathOf(root, path!), line: Number(line) || null, column: Number(column) || undefined, message }
  ))
}

export async function checkWithMypy(bench: Workbench): Promise<TypeRun & { checker: string }> {
  const { box, tree, project: { root } } = bench
  const table = settingsFor(bench, 'mypy')?.table
  const namesFiles = ['files', 'packages', 'modules'].some((key) => dig(table, key))
  const bases = sourceRoots(bench).filter((dir) => dir !== root && !tree.mode(inDir(dir, '__init__.py')) && tree.paths.some((path) => isInside(dir, path)))
  // Explicit bases keep two scripts of one name apart. They need a root that is not itself a package.
  const everything = ['--exclude', aside, ...(tree.mode(inDir(root, '__init__.py')) ? [] : ['--namespace-packages', '--explicit-package-bases']), '.']
  await shell(box, `cp -r ${guestCache} /tmp/mypy-cache`)
  const argv = ['mypy', ...optionsFor(bench), '--cache-dir', '/tmp/mypy-cache', '--verbose', ...(namesFiles ? [] : everything)]
  const { stderr, ...result } = await runTool(bench, argv, { MYPYPATH: bases.map((dir) => guestPathOf(dir)).join(':') })
  const findings = findingsIn(result.stdout, root)
  const files = [...stderr.matchAll(/Found source: +BuildSource\(path=(['"])(.+?)\1, module/g)].map(([, , path]) => repoPathOf(root, path!)).filter((path) => tree.mode(path))
  const [summary] = /^(Success: no issues|Found \d+ errors?) .*/m.exec(result.stdout) ?? []
  const checker = toolName(bench.installedDir, 'mypy')
  if (!summary || result.code === null || (result.code === 0) !== (findings.length === 0) || files.length === 0) throw crashOf(checker, { ...result, stderr: stderr.replace(/^LOG:.*\n/gm, '') })
  return { checker, findings, files, stopped: summary.includes('prevented further checking') ? [findings.at(-1)!.path!] : [] }
}
