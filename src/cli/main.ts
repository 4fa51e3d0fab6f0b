import { enableCompileCache } from 'node:module'

enableCompileCache()
// A reader that stops early, such as `head`, is not an error.
process.stdout.on('error', () => {})
const { dispatch } = await import('./dispatch.ts')
process.exitCode = await dispatch(process.argv.slice(2))
