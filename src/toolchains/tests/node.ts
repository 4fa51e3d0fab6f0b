import { isTestCode } from '../../core/paths.ts'
import { type FileTree, readText } from '../../core/tree.ts'
import { testsTimeoutMs } from '../tool-limits.ts'
import { guestPathOf, isInside, type Sources } from '../workbench.ts'
import { runNodeTests } from './node-worker.ts'
import { toSuiteRun } from './report.ts'
import type { Runner } from './runner.ts'

export const nodeTestScript = /\b(node|tsx)\b[^&|;]* --test\b[^&|;]*/

export function nodeTestsIn(tree: FileTree, dir: string): string[] {
  const usesNodeTest = (path: string) => /(from|require\()\s*['"]node:test['"]/.test(readText(tree, path) ?? '')
  return tree.paths.filter((path) => isInside(dir, path) && isTestCode(path) && /\.[cm]?[jt]s$/.test(path) && usesNodeTest(path))
}

/** The loaders and switches of the repository's own test script. */
function execArgvOf({ project }: Sources, dir: string): string[] {
  const scripts = Object.values(project.manifests.find((manifest) => manifest.dir === dir)?.scripts ?? {})
  const [script = '', program] = scripts.map((text) => nodeTestScript.exec(text)).find(Boolean) ?? []
  const flags = [...script.matchAll(/--(?:import|require|loader|conditions)[= ]\S+|--experimental-(?!test-coverage)[\w-]+/g)].map(([flag]) => flag.replace(' ', '='))
  return program === 'tsx' ? ['--import=tsx', ...flags] : flags
}

export const nodeTest: Runner = {
  name: 'node:test',
  async run(bench, dir, { files }) {
    const paths = nodeTestsIn(bench.tree, dir).filter((path) => files?.includes(path) ?? true).map((path) => guestPathOf(path))
    return toSuiteRun(bench.tree, await runNodeTests(bench.box, { paths, execArgv: execArgvOf(bench, dir) }, { cwd: dir, timeoutMs: testsTimeoutMs }))
  },
  describe: async () => ["Every *.test.js or *.test.ts file that imports 'node:test' runs in plain Node. Assert with 'node:assert/strict', and write imports with their extensions."],
}
