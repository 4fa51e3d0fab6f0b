// What `import 'mergeproof'` loads. Plain JavaScript, since it also runs under node_modules.
if (import.meta.url.includes('/node_modules/')) await import('./strip-types.cjs')

export const { apply, context, run, verify } = await import('../src/library/index.ts')
