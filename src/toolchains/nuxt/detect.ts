import { type FileTree, readText } from '../../core/tree.ts'
import { dirOf, inDir } from '../../workspace/manifest.ts'

const configFile = /(^|\/)(nuxt\.config|\.config\/nuxt(\.config)?)\.[cm]?[jt]s$/
const entryFile = /(^|\/)(app\/)?(app\.vue|pages\/.*\.vue)$/

/** Folders that hold a Nuxt app or layer. An app needs no config file. */
export function nuxtRoots(tree: FileTree): string[] {
  const declaresNuxt = (dir: string) => /"nuxt3?"\s*:/.test(readText(tree, inDir(dir, 'package.json')) ?? '')
  const rootsBy = (file: RegExp) => [...new Set(tree.paths.filter((path) => file.test(path)).map((path) => path.replace(file, '')))]
  return [...new Set([...rootsBy(configFile), ...rootsBy(entryFile).filter(declaresNuxt)])]
}

/** The layers in this repository that the app in `root` builds on, at any depth. `packages` maps a workspace member's name to its folder. */
export function nuxtLayers(tree: FileTree, root: string, packages: ReadonlyMap<string | undefined, string> = new Map()): string[] {
  const configs = new Map(tree.paths.filter((path) => configFile.test(path)).map((path) => [path.replace(configFile, ''), path]))
  const found = new Set([root])
  for (const dir of found) {
    const text = readText(tree, configs.get(dir) ?? '') ?? ''
    const value = /^(?!\s*(?:\/\/|\*)).*?\bextends['"]?\s*:\s*(\[(?:[^[\]]|\[[^[\]]*\])*\]|.*)/m.exec(text)?.[1] ?? ''
    const named = [...value.matchAll(/['"`]([^'"`\n]+)['"`]/g)].map(([, name = '']) => packages.get(name) ?? inDir(dir, name))
    for (const layer of configs.keys()) if (named.includes(layer) || dirOf(layer) === inDir(dir, 'layers')) found.add(layer)
  }
  return [...found].slice(1)
}
