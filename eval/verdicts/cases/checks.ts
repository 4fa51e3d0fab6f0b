import { append, faultsFor, inSetup, swap } from '../case.ts'
import { api, card, format, home, membersPage, memberTable, settingsPage, store, toastList } from './places.ts'

const lint = faultsFor('lint')
const types = faultsFor('types')
const tests = faultsFor('tests')

const unitTest = (body: string) => `import { expect, it } from 'vitest'\nimport { pluralise } from '~/utils/format'\n\n${body}\n`

export const lintFaults = [
  lint('vue/require-v-for-key', 'drops the key of a list', { [toastList]: swap('      :key="toast.message"\n', '') }),
  lint('vue/no-mutating-props', 'changes a prop', { [card]: inSetup('onMounted(() => props.project.doneCount++)') }),
  lint('vue/no-use-v-if-with-v-for', 'puts v-if beside v-for', { [home]: swap(' :key="organisation.id"', ' v-if="organisations" :key="organisation.id"') }),
  lint('@typescript-eslint/no-unused-vars', 'validates a body and forgets to use it', { [`${api}/index.patch.ts`]: [swap('set({ name })', 'set({ name: organisation.name })'), swap('{ ...organisation, name }', 'organisation')] }),
  lint('no-debugger', 'leaves a debugger statement', { 'app/composables/useSubmit.ts': swap('    pending.value = true', '    debugger\n    pending.value = true') }),
]

export const typeFaults = [
  types('TS2322', 'passes a value that a prop does not take', { [memberTable]: swap("? 'blue'", "? 'purple'") }),
  types('TS2339', 'reads a missing field in a template', { [card]: swap('project.description', 'project.summary') }),
  types('TS2345', 'leaves out a required prop', { [membersPage]: swap(' title="Members"', '') }),
  types('TS2339', 'renames a shared field, and misses its users', { 'shared/schemas/project.ts': swap('doneCount', 'finished') }),
  types('TS2741', 'adds a role, and misses the tables of roles', { 'shared/schemas/member.ts': swap("'viewer']", "'viewer', 'guest']") }),
  types('TS2339', 'forgets to await a guard', { [`${api}/members/index.get.ts`]: swap('await requireMember', 'requireMember') }),
  types('TS18047', 'reads a value that may be null', { [settingsPage]: swap("organisation.current?.name ?? ''", 'organisation.current.name') }),
  types('TS2554', "changes a helper's signature, and misses its callers", { 'server/utils/input.ts': [swap('name: string)', 'name: string, message: string)'), swap("message: 'Not found'", 'message')] }),
]

export const testFaults = [
  tests('test-failed', 'rounds down', { [format]: swap('Math.round', 'Math.floor') }),
  tests('test-failed', 'accepts an empty title', { 'shared/schemas/task.ts': swap(".min(1, 'Give the task a title')", '') }),
  tests('test-failed', 'breaks a helper that tests reach only by auto-import', { 'shared/utils/roles.ts': swap('>=', '>') }),
  tests('test-failed', 'changes a role before the server agrees', {
    [store]: (text) => text.replace(/( {4}await request\(.*\n)( {4}members\.value = .*\n)/, '$2$1'),
  }),
  tests('test-failed', "shows an admin's control to everyone", { [memberTable]: swap('organisation.isAdmin && ', '') }),
  tests('test-failed', 'adds a test that fails', { 'test/unit/plural.test.ts': unitTest("it('pluralises', () => {\n  expect(pluralise(2, 'person')).toBe('2 people')\n})") }),
  tests('test-not-run', 'adds a failing test where the runner never looks', { 'test/plural.test.ts': unitTest("it('pluralises', () => {\n  expect(pluralise(2, 'person')).toBe('2 people')\n})") }),
  tests('suite-failed', 'throws as a module loads', { [format]: append("export const moneyFormat = new Intl.NumberFormat('en-US', { style: 'currency' })") }),
  tests('unhandled-error', 'leaves a rejected promise behind', { [store]: swap('    members.value = people', "    members.value = people\n    void request(`${url}/members/0`, { method: 'PATCH' })") }),
]
