import type { Command } from './command.ts'

/** Each command loads on demand, so that none pays for the others. */
export const commands: Record<string, { summary: string; load(): Promise<{ default: Command }> }> = {
  run: { summary: 'Turn a ticket into a verified branch', load: () => import('./commands/run.ts') },
  cover: { summary: 'Write tests that catch faults which the suite misses', load: () => import('./commands/cover.ts') },
  upgrade: { summary: 'Upgrade a package, fix advisories or do a migration', load: () => import('./commands/upgrade.ts') },
  demo: { summary: 'Watch a run on a copy of the example app', load: () => import('./commands/demo.ts') },
  verify: { summary: 'Judge the working tree against a base commit', load: () => import('./commands/verify.ts') },
  apply: { summary: 'Apply SEARCH/REPLACE edits, whole or not at all', load: () => import('./commands/apply.ts') },
  context: { summary: 'Show what the planner would see for a ticket', load: () => import('./commands/context.ts') },
  runs: { summary: 'List runs', load: () => import('./commands/runs.ts') },
  show: { summary: 'Show one run', load: () => import('./commands/show.ts') },
  ui: { summary: 'Open the dashboard for the runs on this machine', load: () => import('./commands/ui.ts') },
  resume: { summary: 'Finish a run that was interrupted', load: () => import('./commands/resume.ts') },
  cancel: { summary: 'Stop a run', load: () => import('./commands/cancel.ts') },
  audit: { summary: "Check a run's journal, artifacts and commit", load: () => import('./commands/audit.ts') },
  stats: { summary: 'Success, repairs and cost by ticket category', load: () => import('./commands/stats.ts') },
  serve: { summary: 'Take tickets by webhook, and open pull requests', load: () => import('./commands/serve.ts') },
  worker: { summary: "Do the service's runs, from Redis", load: () => import('./commands/worker.ts') },
  mcp: { summary: 'Give a coding agent these tools, over stdio', load: () => import('./commands/mcp.ts') },
  init: { summary: 'Propose the least config that a repository needs', load: () => import('./commands/init.ts') },
  doctor: { summary: 'Check the machine and the repository', load: () => import('./commands/doctor.ts') },
  image: { summary: "Build the microVM's image and snapshot", load: () => import('./commands/image.ts') },
  clean: { summary: 'Free caches', load: () => import('./commands/clean.ts') },
}
