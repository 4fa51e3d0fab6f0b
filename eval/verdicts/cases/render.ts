import { append, component, faultsFor, inSetup, swap } from '../case.ts'
import { api, card, header, home, layout, membersPage, projectPage, settingsPage } from './places.ts'

const render = faultsFor('render')

export const renderFaults = [
  render('server-error', 'a page throws on the server', { [settingsPage]: inSetup("const preferences = JSON.parse(useCookie('preferences').value ?? '')\nuseHead({ bodyAttrs: { class: preferences.theme } })") }),
  render('server-error', 'an API route queries a column that does not exist', { [`${api}/projects/index.get.ts`]: swap('${tasks.status} =', 'state =') }),
  render('seed', 'the schema gains a column with no migration', {
    'server/database/schema.ts': swap("sqliteTable('projects', {\n", "sqliteTable('projects', {\n  colour: text('colour'),\n"),
    [`${api}/projects/index.get.ts`]: swap('      name: projects.name,\n', '      name: projects.name,\n      colour: projects.colour,\n'),
  }),
  render('server-error', 'a middleware throws', { 'app/middleware/organisation.ts': swap('String(to.params.slug)', 'new URL(to.fullPath).pathname.split(\'/\')[2]!') }),
  render('server-error', 'a layout reads window under a condition', {
    [layout]: swap("  const home = `/orgs/${organisation.slug}`", "  const home = `${window.location.origin}/orgs/${organisation.slug}`"),
  }),
  render('status', "a server helper turns an organisation's members away", { 'server/utils/guards.ts': swap('if (!isAtLeast', 'if (isAtLeast') }),
  render('status', 'a page fetches on the server without the session cookie', {
    [home]: swap("await useFetch('/api/orgs')", "await useAsyncData('organisations', () => $fetch('/api/orgs'))"),
  }),
  render('failed-request', 'a page ignores a failed request to a computed URL', {
    [membersPage]: inSetup('const organisation = useOrganisationStore()\nconst url = [\'\', \'api\', \'orgs\', organisation.slug, \'invitations\'].join(\'/\')\nawait useFetch(url)'),
  }),
  render('failed-request', 'a nested component swallows a failed request in the browser', {
    [card]: inSetup('onMounted(() => $fetch(`/api/orgs/${props.project.name}`).catch(() => null))'),
  }),
  render('client-error', 'a nested component throws once mounted', { [header]: inSetup("onMounted(() => document.querySelector('#content')!.scrollTo(0, 0))") }),
  render('client-error', 'a browser plugin throws in a timer', {
    'app/plugins/theme.client.ts': "export default defineNuxtPlugin(() => {\n  setTimeout(() => document.body.classList.add(JSON.parse(localStorage.getItem('theme')!).name))\n})\n",
  }),
  render('client-error', 'a page leaves a rejected promise behind', {
    [projectPage]: inSetup("\nonMounted(() => void Promise.resolve(sessionStorage.getItem('draft')).then(draft => draft!.trim()))"),
  }),
  render('hydration', 'a nested component prints a random number', { [card]: [inSetup('const code = Math.random()'), swap('{{ project.name }}', '{{ project.name }} {{ code }}')] }),
  render('hydration', 'a layout prints the time', { [layout]: swap('        Teamspace\n', '        Teamspace {{ Date.now() }}\n') }),
  render('hydration', 'a class differs between server and browser', {
    'app/components/AppBadge.vue': [inSetup("const motion = import.meta.client ? 'transition' : 'static'"), swap('"tones[tone]"', '"[tones[tone], motion]"')],
  }),
  render('hydration', 'a component puts a div inside a paragraph', {
    'app/components/HelpText.vue': component('', '<div><slot /></div>'),
    [header]: swap('{{ description }}', '<HelpText>{{ description }}</HelpText>'),
  }),
  render('hydration', 'an element exists only in the browser', {
    [settingsPage]: [inSetup("const canShare = typeof window !== 'undefined'"), swap('      <FormError', '      <span v-if="canShare">Share</span>\n      <FormError')],
  }),
  render('secret', 'the config inlines a secret into the bundle', {
    'nuxt.config.ts': swap('[tailwindcss()] }', "[tailwindcss()], define: { 'import.meta.env.BUILD_TAG': JSON.stringify(process.env.NUXT_APP_SECRET) } }"),
    [home]: inSetup('onMounted(() => document.body.dataset.build = import.meta.env.BUILD_TAG)'),
  }),
  render('secret', 'an API route hands the environment to a page', {
    'server/api/build.get.ts': 'export default defineEventHandler(() => ({ ...process.env }))\n',
    [membersPage]: inSetup("await useFetch('/api/build')"),
  }),
  render('build', 'a style sheet uses a utility that does not exist', { 'app/assets/css/main.css': append('.notice {\n  @apply bg-brand-500;\n}') }),
]
