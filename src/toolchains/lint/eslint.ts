import { posix } from 'node:path'
import { readText } from '../../core/tree.ts'
import { prepareNuxt } from '../nuxt/prepare.ts'
import { folderOf, foldersFrom, foldersWith, guestPathOf, repoPathOf, requireInstalled, type Sources, type Workbench } from '../workbench.ts'
import { runEslint } from './eslint-worker.ts'
import { type Linter, scriptFiles, someScriptSays } from './linter.ts'

const flatFolders = ({ tree }: Sources) => foldersWith(tree, /^eslint\.config\.[cm]?[jt]s$/)

/** Legacy configs cascade by themselves, and `.eslintignore` is read from the working folder, so only packages count. */
function legacyFolders({ tree, project }: Sources): string[] {
  const configured = foldersWith(tree, /^\.eslintrc(\.(c?js|json|ya?ml))?$/)
  return project.manifests.map(({ dir }) => dir).filter((dir) => configured.has(dir) || /"eslintConfig"\s*:/.test(readText(tree, posix.join(dir, 'package.json')) ?? ''))
}

async function run(bench: Workbench, dir: string, paths: string[], fix: boolean) {
  const flat = flatFolders(bench).has(dir)
  // A legacy config takes any file that it is handed for a script.
  const files = paths.filter((path) => flat || scriptFiles.test(path)).map((path) => guestPathOf(path))
  const { path } = requireInstalled(bench, dir, 'eslint')
  await prepareNuxt(bench, dir)
  return runEslint(bench.box, { home: folderOf(folderOf(path)), flat, files, fix, layout: bench.layout }, { cwd: dir, headStart: true })
}

export const eslint: Linter = {
  name: 'ESLint',
  accepts: /./,
  folders(sources) {
    const flat = flatFolders(sources)
    const legacy = legacyFolders(sources).filter((dir) => !foldersFrom(dir).some((above) => flat.has(above)))
    return new Set([...flat, ...legacy])
  },
  async lint(bench, dir, files) {
    const results = await run(bench, dir, files, false)
    const strict = someScriptSays(bench.project, dir, /eslint\b.*--max-warnings[= ]0/)
    const findings = results.flatMap(({ filePath, messages }) =>
      messages.map(({ ruleId, fatal, severity, message, line, column }) => ({
        code: ruleId ?? (fatal ? 'parse-error' : 'eslint'),
        path: repoPathOf(dir, filePath),
        line: line || null,
        column,
        message,
        tolerated: severity < 2 && !strict,
      })),
    )
    return { checked: results.length, findings }
  },
  async fix(bench, dir, files) {
    const fixed = (await run(bench, dir, files, true)).flatMap(({ filePath, output }) => (output === undefined ? [] : [[repoPathOf(dir, filePath), output] as const]))
    await bench.box.write(fixed.map(([path, output]) => ({ path, content: Buffer.from(output), mode: bench.tree.mode(path) ?? 'file' })))
  },
}
