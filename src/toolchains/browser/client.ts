import { randomUUID } from 'node:crypto'
import { createInterface } from 'node:readline'
import { type Config, sessionPath } from '../../core/config.ts'
import type { ProjectModel } from '../../core/project.ts'
import type { Box } from '../../sandbox/types.ts'
import { finding, lastWords } from './findings.ts'
import { buildTimeoutMs, callTimeoutMs } from './limits.ts'
import { buildResultFile, scriptPath } from './places.ts'
import type { BuildRequest, BuildResult, Driver } from './types.ts'

export const sessionPathOf = ({ users }: Config) => (Object.values(users).some((user) => 'path' in user && user.path === sessionPath) ? sessionPath : undefined)

/** Builds the app in the box. A build that the app's code fails is a result; one that a cap ends is an error. */
export async function buildApp(box: Box, { toolchain, root, config }: ProjectModel, request: BuildRequest): Promise<BuildResult> {
  const script = box.guestPath(scriptPath(`${toolchain}/serve`))
  const options = { cwd: root, env: { NODE_ENV: 'production' }, input: JSON.stringify({ ...request, sessionPath: sessionPathOf(config) }), timeoutMs: buildTimeoutMs, headStart: true }
  const { code, cap, stdout, stderr } = await box.exec(['node', script], options)
  const said = lastWords(stderr || stdout)
  if (code === null) throw new Error(`The build was ended${cap ? ` at the ${cap} cap` : ''}. ${said}`)
  const result = code === 0 ? await box.read(buildResultFile) : undefined
  return result ? (JSON.parse(result.toString()) as BuildResult) : { failure: finding('build', `The build fails: ${said}`) }
}

/** Starts the driver in the box. Calls go one at a time, and a reply counts only if it starts with its call's random id. */
export function connectDriver(box: Box, { root }: ProjectModel, chromium: string): Driver {
  const child = box.spawn(['node', box.guestPath(scriptPath('browser/driver')), chromium], { cwd: root, headStart: true })
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]()
  let stderr = ''
  child.stderr.on('data', (chunk) => (stderr = lastWords(stderr + chunk)))
  child.stdin.on('error', () => {})

  const call = <Method extends keyof Driver>(method: Method) =>
    (async (argument: unknown) => {
      const id = randomUUID()
      const timer = setTimeout(() => child.kill(), callTimeoutMs * box.slowdown)
      child.stdin.write(`${JSON.stringify({ id, method, argument })}\n`)
      let line = await lines.next()
      while (!line.done && !line.value.startsWith(id)) line = await lines.next()
      clearTimeout(timer)
      if (line.done) throw new Error(`The browser's driver ended during ${method} (${(await child.exited).cap ?? 'no'} cap reached). ${stderr}`)
      const { result, error } = JSON.parse(line.value.slice(id.length)) as { result?: unknown; error?: string }
      if (error !== undefined) throw new Error(lastWords(error))
      return result
    }) as Driver[Method]
  const open: Driver['open'] = ({ app, ...rest }) => call('open')({ ...rest, app: { ...app, publicDir: box.locate(app.publicDir), server: app.server.map((word) => box.locate(word)) } })
  return { open, start: call('start'), logIn: call('logIn'), visit: call('visit'), probe: call('probe'), scanBundle: call('scanBundle'), play: call('play') }
}
