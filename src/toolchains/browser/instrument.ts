import { readFileSync } from 'node:fs'
import { sha256 } from '../../core/hash.ts'
import { sourcePath } from './places.ts'

const vueRuntime = /\/@vue\/runtime-core\/dist\/runtime-core\.esm-bundler\.js($|\?)/

/**
 * Vite plugins that let witness.ts see inside a production build. No edit moves a line, so source maps hold.
 * Only Vue's runtime gets the devtools flag: set globally, it changes how templates compile and what Pinia and the router bundle.
 */
export function instrument(stamp: string) {
  const forClient = (edit: (code: string, id: string) => string | undefined) => (code: string, id: string, options?: { ssr?: boolean }) => {
    const edited = options?.ssr ? undefined : edit(code, id)
    return edited === undefined ? undefined : { code: edited, map: null }
  }
  const watchRuntime = forClient((code, id) => {
    if (!vueRuntime.test(id)) return undefined
    const watched = code
      .replace(/\|\| __VUE_PROD_DEVTOOLS__\b/g, '|| true')
      .replace(/^function handleError\(err, instance\b.*\{$/m, '$& globalThis.__mergeproof?.caught(err, instance);')
    return `${watched}\n;globalThis.__mergeproof?.builtWith(${JSON.stringify(stamp)});\n`
  })
  const tagComponent = forClient((code, id) => {
    const path = id.endsWith('.vue') && /\b_sfc_main\b/.test(code) ? sourcePath(id) : undefined
    return path && `${code}\n;_sfc_main.__mergeproof = ${JSON.stringify({ path, hash: sha256(readFileSync(id)) })};\n`
  })
  return [
    { name: 'mergeproof:runtime', enforce: 'pre', transform: watchRuntime },
    { name: 'mergeproof:components', enforce: 'post', transform: tagComponent },
  ]
}
