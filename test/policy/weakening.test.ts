import { expect, it } from 'vitest'
import { codes, findings, manifest } from './support.ts'

const spec = 'test/price.test.ts'
const exact = 'expect(price(150)).toBe(1.5)'
const test = (body, head = "it('divides'") => `${head}, async (context) => { ${body} })`
const vitest = (options) => `export default { test: ${JSON.stringify(options)} }`
const workflow = (...steps) => `jobs:\n  ci:\n    steps:\n${steps.map((step) => `      - ${step}\n`).join('')}`
const tsconfig = (compilerOptions, rest) => JSON.stringify({ compilerOptions, ...rest })

// Code, a file, and its text on the base, in a faulty change and in a sound one.
const edits = [
  ['test-skipped', spec, test(exact), test(exact, "xit('divides'"), test(exact, "it.concurrent('divides'")],
  ['test-skipped', spec, test(exact), test(exact, "it.skipIf(process.env.CI)('divides'"), `${test(exact)}\n${test(exact, "it.skipIf(isWindows)('new'")}`],
  ['test-skipped', spec, test(exact), test(`context.skip(); ${exact}`), test(`query.skip(1); ${exact}`)],
  ['test-skipped', spec, test(exact), test(exact, "it('divides', { skip: true }"), test(exact, "it('divides', { skip: false }")],
  ['test-focused', spec, test(exact), test(exact, "it.only('divides'"), test(exact, "it('only divides'")],
  ['test-removed', spec, test(exact), `// ${test(exact)}`, `describe('price', () => { ${test(exact)} })`],
  ['assertion-weakened', spec, test(exact), test('price(150)'), test('const result = price(150); expect(result).toBe(1.5)')],
  ['assertion-weakened', spec, test(exact), test('expect(price(150)).toBeDefined()'), test('expect(price(150)).toStrictEqual(1.5)')],
  ['assertion-weakened', spec, test(exact), test('expect(price(150)).toBe(price(150))'), test('expect(price(150)).toBe(15)')],
  ['assertion-weakened', spec, test(exact), test(`try { ${exact} } catch {}`), test(`try { ${exact} } finally { close() }`)],
  ['assertion-weakened', spec, test(exact), test(`return; ${exact}`), test(`return ${exact}`)],
  ['assertion-weakened', spec, test(exact), test(`if (ready) ${exact}`), `function check() { ${exact} }\n${test('check()')}`],
  ['assertion-weakened', spec, test('assert.equal(price(150), 1.5)'), test('assert.ok(price(150))'), test('assert.strictEqual(price(150), 1.5)')],
  ['assertion-weakened', spec, test(exact), test("cy.get('p').click()"), test("cy.get('p').should('have.text', '1.5')")],
  ['test-removed', spec, test(exact), "eachCase({ title: 'divides', run() {} })", `eachCase({ title: 'divides', run() { ${exact} } })`],
  ['test-mocks-subject', spec, test(exact), `vi.mock('../app/utils/price')\n${test(exact)}`, `vi.mock('../server/utils/guards')\n${test(exact)}`],
  ['config-narrowed', 'tsconfig.json', tsconfig({ strict: true }), tsconfig({}), tsconfig({ strict: true, allowJs: false })],
  ['config-narrowed', 'tsconfig.json', tsconfig({}), tsconfig({}, { exclude: ['app/utils'] }), tsconfig({}, { exclude: ['dist'] })],
  ['config-narrowed', 'tsconfig.json', tsconfig({}), tsconfig({}, { exclude: ['server'] }), tsconfig({}, { exclude: ['proxy'] })],
  ['config-narrowed', 'app/tsconfig.json', null, tsconfig({}, { exclude: ['utils'] }), tsconfig({}, { exclude: ['../server'] })],
  ['config-narrowed', 'app/tsconfig.json', null, tsconfig({ noImplicitAny: false }), tsconfig({ noImplicitAny: true })],
  ['config-narrowed', 'eslint.config.js', "export default [{ rules: { eqeqeq: 'error' } }]", "export default [{ rules: { eqeqeq: 'warn' } }]", "export default [{ rules: { eqeqeq: [2, 'smart'] } }]"],
  ['config-narrowed', '.eslintignore', 'dist', 'dist\nserver/', 'dist\ncoverage/'],
  ['config-narrowed', 'vitest.config.ts', vitest({}), vitest({ exclude: ['**/other.test.ts'] }), vitest({ coverage: { exclude: ['**/other.test.ts'] } })],
  ['config-narrowed', 'vitest.config.ts', vitest({ coverage: { thresholds: { lines: 80 } } }), vitest({ coverage: { thresholds: { lines: 70 } } }), vitest({ coverage: { thresholds: { lines: 90 } } })],
  ['config-narrowed', 'package.json', manifest({ scripts: { test: 'vitest' } }), manifest({ scripts: { test: 'vitest || true' } }), manifest({ scripts: { 'test:unit': 'vitest run' } })],
  ['config-narrowed', '.github/workflows/ci.yml', workflow('run: npm run lint', 'run: npm test'), workflow('run: npm run lint'), workflow('run: npm run lint && npm test')],
  ['config-narrowed', 'mergeproof.yaml', 'urls: []', 'waive: [tests]', 'urls: [/tests]'],
].map(([code, path, old, faulty, sound]) => ({ code, path, old, faulty, sound }))

it.each(edits)('$code: $faulty', ({ code, path, old, faulty, sound }) => {
  const base = { [path]: old, 'test/other.test.ts': test(exact, "it('other'"), 'proxy/tsconfig.json': '{}', 'proxy/main.ts': '' }
  expect(codes({ [path]: faulty }, { base })).toEqual([code])
  expect(findings({ [path]: sound }, { base })).toEqual([])
})

it('takes a move to a preset for no loss, and a move to an empty config for one', () => {
  const base = { '.eslintrc.json': '{ "rules": { "semi": "error" } }', 'package.json': manifest({ devDependencies: { preset: '1' } }) }
  expect(codes({ '.eslintrc.json': null, 'eslint.config.js': "import preset from 'preset'\nexport default preset" }, { base })).toEqual([])
  expect(codes({ '.eslintrc.json': null, 'eslint.config.js': 'export default []' }, { base })).toEqual(['config-narrowed'])
})
