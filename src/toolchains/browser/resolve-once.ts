import { registerHooks, type ResolveFnOutput } from 'node:module'

const siblingScript = /^\.\.?\/[\w./-]+\.js$/

/**
 * Node 24 parses a package's `exports` again for each import between that package's files, which is a third of a start with Drizzle.
 * Installed packages are read-only, so the first answer for a file holds.
 */
export function resolveOnce(): void {
  const answers = new Map<string, ResolveFnOutput>()
  registerHooks({
    resolve(specifier, context, next) {
      const { parentURL = '', conditions, importAttributes } = context
      if (!parentURL.includes('/node_modules/') || !siblingScript.test(specifier) || !conditions.includes('import') || importAttributes?.type) return next(specifier, context)
      const { href } = new URL(specifier, parentURL)
      if (!answers.has(href)) answers.set(href, next(specifier, context))
      return { ...answers.get(href)!, shortCircuit: true }
    },
  })
}
