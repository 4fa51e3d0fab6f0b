import { posix } from 'node:path'
import type { Node } from 'oxc-parser'
import picomatch from 'picomatch'
import { isPython } from '../core/paths.ts'
import { isParseable, parseFile } from '../syntax/parse.ts'
import { forEachChild, nameOf, stringOf } from './facts/ast.ts'
import { byContent } from './facts/cache.ts'
import { maxSourceBytes } from './limits.ts'
import { scriptExtension } from './scan-dirs.ts'
import type { Graph } from './types.ts'

const runnerConfig = /(^|\/)(vite|vitest|jest)([.-]\w+)*[.-](config|workspace|projects|preset)(\.[\w-]+)*\.([cm]?[jt]s|json)$/
const pytestConfig = /(^|\/)(\.?pytest\.(ini|toml)|pyproject\.toml|tox\.ini|setup\.cfg)$/
const foundByRunner = /(^|\/)(conftest\.py$|__mocks__\/)/
/** Under these keys, a folder or a pattern stands for the files in it. */
const loadingKey = /setup|teardown|serializer/i
const hookKey = /^(setupFiles\w*|global(Setup|Teardown)|snapshotSerializers)$/
const configKey = /^(projects|workspace|extends|preset)$/
/** These name files for some other purpose than to load them for tests. */
const otherKey = /^(include|exclude|build|optimizeDeps|warmup)|coverage|ignore|^test(Match|Regex)$/i
const loadingFlag = /(?<!\S)(-[rc]|--(?:import|require|(?:experimental-)?loader|config|(?:test-)?(?:global-?)?setup[\w-]*))[= ]+['"]?([^\s'"]+)/gi
const pytestPlugins = /(?:\bpytest_plugins\b[^=\n]*=|\bpytest11\b["']?(?:\]|\s*=))\s*(?:\[[^\]]*|\([^)]*|(?:.+\n?)+)|(?<![\w-])-p["',\s]*[\w.]+|DJANGO_SETTINGS_MODULE\W+[\w.]+/g

/** The end of a path, or a pattern for it. The folder that it starts from depends on the runner, so any will do. */
interface Mention {
  ending: string
  isConfig: boolean
  /** Its path from the config's folder, if it stands under one of a runner's own keys for code that runs around the tests. */
  hook?: string
}

function mentionOf(written: string, keys: readonly string[]): Mention[] {
  const isConfig = configKey.test(keys.at(-1) ?? '')
  const loads = keys.some((key) => loadingKey.test(key))
  const ending = written.replace(/^((<rootDir>|\.\.?|~~?|@@?|\*)?\/)+|\/$/g, '')
  if (!/\w/.test(ending) || !(loads || /[/.]/.test(written))) return []
  const hook = keys.some((key) => hookKey.test(key)) ? (/(\.\.\/)+/.exec(written.slice(0, written.lastIndexOf(ending)))?.[0] ?? '') + ending : undefined
  if (loads) return [{ ending, isConfig: false, hook }, { ending: `${ending}/**`, isConfig: false }]
  return isConfig || !ending.includes('*') ? [{ ending, isConfig }] : []
}

/** Every string counts, wherever it stands, since a config can compute its lists in any way. */
function mentionsUnder(node: Node, keys: readonly string[]): Mention[] {
  const written = node.type === 'TemplateLiteral' ? node.quasis.map(({ value }) => value.raw).join('*') : stringOf(node)
  const found = written === undefined ? [] : mentionOf(written, keys)
  const key = node.type === 'Property' ? nameOf(node.key) : node.type === 'VariableDeclarator' ? nameOf(node.id) : undefined
  if (node.type === 'ImportDeclaration' || (node.type === 'Property' && otherKey.test(key ?? ''))) return []
  forEachChild(node, (child, part) => part !== 'key' && found.push(...mentionsUnder(child, key ? [...keys, key] : keys)))
  return found
}

function mentionsInScript(path: string, text: string): Mention[] {
  const { scripts } = path.endsWith('.json') ? parseFile('config.js', `(${text}\n)`) : parseFile(path, text)
  return scripts.flatMap(({ result }) => mentionsUnder(result.program, /(workspace|projects)\.\w+$/.test(path) ? ['projects'] : []))
}

function mentionsInManifest(text: string): Mention[] {
  try {
    return mentionsInScript('jest.json', JSON.stringify((JSON.parse(text) as { jest?: unknown }).jest ?? {}))
  } catch {
    return []
  }
}

const modulesIn = (text: string): Mention[] =>
  (text.match(pytestPlugins) ?? []).flatMap((list) => list.replace(/^-p/, '').match(/\w[\w.]*/g) ?? []).flatMap((name) => {
    const place = name.replaceAll('.', '/')
    return [`${place}.py`, `${place}/__init__.py`].map((ending) => ({ ending, isConfig: true }))
  })

const mentionsIn = byContent((path, content): Mention[] => {
  const text = content.length > maxSourceBytes ? '' : content.toString('utf8')
  if (isPython(path) || pytestConfig.test(path)) return modulesIn(text)
  if (path.endsWith('package.json')) return mentionsInManifest(text)
  return isParseable(path) || path.endsWith('.json') ? mentionsInScript(path, text) : []
})

const mentionsInCommand = (command: string): Mention[] =>
  /\b(vitest|jest)\b|--test\b/.test(command) ? [...command.matchAll(loadingFlag)].flatMap(([, flag, path]) => mentionOf(path!, [/^-c$|config/.test(flag!) ? 'extends' : 'setup'])) : []

function matcherFor(mentions: readonly Mention[]): (path: string) => boolean {
  const endings = new Set(mentions.map(({ ending }) => ending))
  const patterns = [...endings].filter((ending) => ending.includes('*')).map((ending) => picomatch(`**/${ending}`, { dot: true }))
  const isNamed = (path: string): boolean => endings.has(path) || (path.includes('/') && isNamed(path.slice(path.indexOf('/') + 1)))
  return (path) => [path, path.replace(scriptExtension, '')].some((form) => isNamed(form) || patterns.some((matches) => matches(form)))
}

export interface TestSetup {
  /** The runners' configs, and all that they import. */
  configs: ReadonlySet<string>
  /** True for what a runner loads although no test imports it: set-up files, environments, serialisers, mocks and plugins. */
  isLoaded(path: string): boolean
  /** True only for a set-up file that a config plainly names, from its own folder. */
  isHook(path: string): boolean
}

/** Reads what the configs and scripts of Vitest, Jest, node:test and pytest name. It errs towards too many files. */
export function testSetupOf({ tree, project, edgesFrom }: Graph): TestSetup {
  const configs = new Set(tree.paths.filter((path) => runnerConfig.test(path) || pytestConfig.test(path) || /(^|\/)(package\.json|conftest\.py)$/.test(path)))
  const mentions: Mention[] = []
  const hooks = new Set<string>()
  function add(found: Mention[]): void {
    mentions.push(...found)
    const named = found.filter(({ isConfig }) => isConfig)
    if (named.length > 0) for (const path of tree.paths.filter(matcherFor(named))) configs.add(path)
  }
  add(project.manifests.flatMap(({ scripts }) => Object.values(scripts)).flatMap(mentionsInCommand))
  for (const path of configs) {
    const found = mentionsIn(path, tree.read(path)!)
    add(found)
    for (const { hook } of found) if (hook) hooks.add(posix.join(posix.dirname(path), hook))
    for (const { to } of edgesFrom(path)) configs.add(to.path)
  }
  const isNamed = matcherFor(mentions)
  return {
    configs,
    isLoaded: (path) => foundByRunner.test(path) || isNamed(path),
    isHook: (path) => hooks.has(path) || hooks.has(path.replace(scriptExtension, '')),
  }
}
