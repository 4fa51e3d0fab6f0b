import type { Config } from './config.ts'
import { isManifest, isPython, isRequirementsFile } from './paths.ts'

export interface Manifest {
  /** The folder of this package.json or pyproject.toml; '' at the repository's root. */
  dir: string
  name?: string
  /** Every declared package, of any dependency kind, with its range (`catalog:` resolved). */
  dependencies: Record<string, string>
  scripts: Record<string, string>
}

/** What a repository is, read from its files without running any of them. */
export interface ProjectModel {
  toolchain: 'nuxt' | 'vite' | 'typescript' | 'python'
  /** The app's folder; '' at the repository's root. */
  root: string
  /** `dir` is where the install runs. */
  packageManager: { name: 'npm' | 'pnpm' | 'yarn' | 'bun' | 'uv'; version?: string; dir: string; lockfile?: string }
  /** The app's manifest, the workspace's and its members'. */
  manifests: Manifest[]
  /** What the app can import: its own packages, the workspace root's and its layers'. */
  dependencies: Record<string, string>
  /** Detected and configured generators: a name, and a shell command to run in `root`. */
  generators: Record<string, string>
  config: Config
}

/** False for Python in a JavaScript project, and for anything else in a Python one. */
export const isOfToolchain = ({ toolchain }: ProjectModel, path: string): boolean => isPython(path) === (toolchain === 'python')

/** In a Python project, a requirements file of any name is a manifest. */
export const isManifestOf = ({ toolchain }: ProjectModel, path: string): boolean => isManifest(path) || (toolchain === 'python' && isRequirementsFile(path))

/** Whether a change to this file calls for another install. A Python project's own extension modules are compiled in it. */
export const isInstallInput = (project: ProjectModel, path: string): boolean => isManifestOf(project, path) || (project.toolchain === 'python' && /\.(pyx|px[di]|[ch](pp)?|cc|rs|f90)$/.test(path))
