import type { ProjectModel } from '../core/project.ts'

type Project = Pick<ProjectModel, 'root' | 'manifests' | 'dependencies'>

/** The step of the app's own scripts that starts with this command: it carries flags such as `--config`. */
function scripted({ root, manifests }: Project, command: RegExp): string | undefined {
  const scripts = Object.values(manifests.find(({ dir }) => dir === root)?.scripts ?? {})
  return scripts.flatMap((script) => String(script).split('&&')).map((step) => step.trim().replace(/^npx /, '')).find((step) => command.test(step))
}

const named = (command: string) => (command.includes('--name') ? command : `${command} --name "$MIGRATION_NAME"`)

const generators: Record<string, (project: Project) => string | undefined> = {
  drizzle(project) {
    const command = scripted(project, /^drizzle-kit generate\b/) ?? 'drizzle-kit generate'
    // The old `generate:pg` commands take no name.
    return scripted(project, /^nux[ti] (hub )?db generate\b/) ?? (project.dependencies['drizzle-kit'] && (command.includes('generate:') ? command : named(command)))
  },
  prisma: (project) => project.dependencies.prisma && (scripted(project, /^prisma generate\b/) ?? 'prisma generate'),
  'prisma-migration': (project) => project.dependencies.prisma && named('prisma migrate dev --create-only'),
}

export function detectGenerators(project: Project): Record<string, string> {
  return Object.fromEntries(Object.entries(generators).flatMap(([name, detect]) => (detect(project) ? [[name, detect(project)!]] : [])))
}
