import { minVersion, validRange } from 'semver'
import type { Target } from '../core/plan.ts'
import type { ProjectModel } from '../core/project.ts'
import type { FileTree } from '../core/tree.ts'
import { houseRules } from '../graph/house-rules.ts'
import { promptText, section } from './prompts.ts'

/** A note applies if the app has one of `packages`, at major version `from` or later. */
const notes: { name: string; owner: Target['owner']; packages: string[]; from?: number }[] = [
  { name: 'vue', owner: 'frontend', packages: ['vue', 'nuxt'] },
  { name: 'nuxt', owner: 'frontend', packages: ['nuxt'] },
  { name: 'nuxt-4', owner: 'frontend', packages: ['nuxt'], from: 4 },
  { name: 'pinia', owner: 'frontend', packages: ['pinia', '@pinia/nuxt'] },
  { name: 'nuxt-ui', owner: 'frontend', packages: ['@nuxt/ui'] },
  { name: 'tailwind', owner: 'frontend', packages: ['tailwindcss', '@nuxtjs/tailwindcss'] },
  { name: 'i18n', owner: 'frontend', packages: ['vue-i18n', '@nuxtjs/i18n'] },
  { name: 'nitro', owner: 'backend', packages: ['nuxt'] },
]

/** The repository's own rules, then short notes on the libraries that `sides` work with. */
export function conventions(tree: FileTree, { root, dependencies }: ProjectModel, sides: Target['owner'][] = []): string {
  const majorOf = (range: string) => (validRange(range) && minVersion(range)?.major) || 0
  const chosen = notes.filter(
    (note) => sides.includes(note.owner) && note.packages.some((name) => name in dependencies && majorOf(dependencies[name]!) >= (note.from ?? 0)),
  )
  return section('Conventions, the first taking precedence', houseRules(tree, root), ...chosen.map(({ name }) => promptText(`notes/${name}`)))
}
