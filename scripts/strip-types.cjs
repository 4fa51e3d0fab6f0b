// Node strips no types under node_modules, so an installed Mergeproof asks for it here, and keeps the results.
// A build step is no alternative: npm cannot run one for a global install from git, or with scripts off.
const { hash } = require('node:crypto')
const { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } = require('node:fs')
const nodeModule = require('node:module')
const { dirname, join } = require('node:path')
const { pathToFileURL } = require('node:url')

const sources = pathToFileURL(join(__dirname, '../src/')).href

function stripped(source) {
  // The library has no launcher to name a cache.
  if (!process.env.MERGEPROOF_RUNTIME) return nodeModule.stripTypeScriptTypes(source)
  const kept = join(process.env.MERGEPROOF_RUNTIME, 'stripped', hash('sha256', source))
  if (existsSync(kept)) return readFileSync(kept)
  const code = nodeModule.stripTypeScriptTypes(source)
  try {
    mkdirSync(dirname(kept), { recursive: true })
    writeFileSync(`${kept}.${process.pid}`, code)
    renameSync(`${kept}.${process.pid}`, kept)
  } catch {
    // A cache that cannot be written costs only time.
  }
  return code
}

nodeModule.registerHooks({
  load(url, context, next) {
    if (!url.startsWith(sources) || !url.endsWith('.ts')) return next(url, context)
    return { format: 'module', source: stripped(readFileSync(new URL(url), 'utf8')), shortCircuit: true }
  },
})
