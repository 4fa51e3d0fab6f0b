import { execFileSync } from 'node:child_process'
import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { Ajv } from 'ajv'
import { cached } from '../../src/core/cache.ts'

const version = '24.0.0'
const file = 'package/generated/api.github.com.json'

/** The package unpacks to hundreds of megabytes, so it is no dependency. One file of it is kept in the cache. */
async function download(dir) {
  const archive = execFileSync('npm', ['pack', '--silent', `@octokit/openapi@${version}`], { cwd: dir, encoding: 'utf8' }).trim()
  execFileSync('tar', ['-xzf', archive, file], { cwd: dir })
  rmSync(join(dir, archive))
}

const description = JSON.parse(readFileSync(join(await cached('test-tools', `github-openapi-${version}`, download), file), 'utf8'))
const resolve = (item) => (item.$ref ? item.$ref.split('/').slice(1).reduce((parent, key) => parent[key], description) : item)
const [exact, coercing] = [false, true].map((coerceTypes) => new Ajv({ strict: false, validateFormats: false, coerceTypes }))

/** OpenAPI allows `nullable` with no type, and Ajv does not. */
const plain = (schema) => JSON.parse(JSON.stringify(schema, (_, part) => (part?.$ref ? resolve(part) : part?.nullable && !part.type ? { ...part, nullable: undefined } : part)))

const validators = new Map()

function faultsIn(ajv, name, schemaOf, value) {
  if (!validators.has(name)) validators.set(name, ajv.compile({ ...plain(schemaOf()), additionalProperties: false }))
  const validate = validators.get(name)
  return validate(value) ? [] : validate.errors.map(({ instancePath, message, params }) => `${name}: ${instancePath} ${message} ${JSON.stringify(params)}`)
}

/** What GitHub's published description has against a request. Fields that it does not name count too. */
export function requestFaults({ method, template, params, query, body }) {
  const name = `${method} ${template}`
  const operation = description.paths[template]?.[method.toLowerCase()]
  if (!operation) return [`${name} is not described`]
  const parameters = (operation.parameters ?? []).map(resolve)
  const ofParameters = () => ({
    type: 'object',
    properties: Object.fromEntries(parameters.map((parameter) => [parameter.name, parameter.schema])),
    required: parameters.filter(({ required }) => required).map((parameter) => parameter.name),
  })
  const ofBody = () => operation.requestBody?.content['application/json'].schema ?? { type: 'object' }
  return [...faultsIn(coercing, name, ofParameters, { ...params, ...query }), ...faultsIn(exact, `${name} body`, ofBody, body ?? {})]
}
