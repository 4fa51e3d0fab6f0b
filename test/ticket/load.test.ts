import { execFileSync } from 'node:child_process'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { UserError } from '../../src/core/errors.ts'
import { loadTicket } from '../../src/ticket/load.ts'
import { projectRoot } from '../support/repo.ts'
import { load } from './support.ts'

const markdown = '# Export orders\n\nAs CSV.\n\n## Acceptance criteria\n\n- Has a header\n- Admins only\n'
const paragraph = (text) => ({ type: 'paragraph', content: [{ type: 'text', text }] })
const richText = {
  type: 'doc',
  content: [
    paragraph('As CSV.'),
    { ...paragraph('Acceptance criteria'), type: 'heading' },
    { type: 'bulletList', content: ['Has a header', 'Admins only'].map((text) => ({ type: 'listItem', content: [paragraph(text)] })) },
  ],
}
const sources = [
  ['t.md', markdown],
  ['t.md', '---\ntitle: Export orders\ncriteria: [Has a header, Admins only]\n---\nAs CSV.'],
  ['t.md', '---\n\nExport orders\n=====\nAs CSV.\n\n**Done when:**\n1) Has a header\n2) Admins only'],
  ['t.txt', 'Title: Export orders\n\nAs CSV.\n\nACCEPTANCE CRITERIA\n• Has a header\n• Admins only\n\nNotes:\n• Later'],
  ['t.txt', 'Export orders\nAs CSV.\nh2. Acceptance Criteria\nHas a header\nAdmins only'],
  ['t.json', '{"Summary": "Export orders", "description": "As CSV.", "acceptanceCriteria": ["Has a header", {"text": "Admins only"}],}'],
  ['ticket', JSON.stringify({ issues: [{ key: 'APP-1', fields: { summary: 'Export orders', description: richText } }] })],
  ['t.yml', 'name: Export orders\nbody: As CSV.\nacceptance_criteria: |\n  - [ ] Has a header\n  - [ ] Admins only'],
  ['ticket', 'title: Export orders\ndetails: As CSV.\nAcceptance Criteria:\n- Has a header\n- Admins only'],
]

test.each(sources)('%s (%#) gives the same ticket, however it was saved', async (name, text) => {
  const ticket = await load(name, text)
  expect(ticket).toMatchObject({ title: 'Export orders', body: expect.stringContaining('As CSV.'), criteria: ['Has a header', 'Admins only'], attachments: [] })
  expect(await load(name, `\uFEFF${text.replaceAll('\n', '  \r\n')}\r\n`)).toEqual(ticket)
})

test('a ticket comes from stdin', () => {
  const script = "import('./src/ticket/load.ts').then((m) => m.loadTicket('-')).then(({ title }) => console.log(title))"
  expect(execFileSync(process.execPath, ['-e', script], { cwd: projectRoot, input: markdown, encoding: 'utf8' })).toBe('Export orders\n')
})

test.each(['Fix the typo in README.md', '/api/users returns 500', 'Update docs/setup.md', 'fix: the #1 crash', 'Match https://example.com/a.md', '修复登录'])(
  '%j is a sentence',
  async (title) => expect(await loadTicket(title)).toEqual({ title, body: '', criteria: [], attachments: [] }),
)

test('a long sentence is shortened for the title only', async () => {
  const sentence = 'Show the total of each order. '.repeat(20).trim()
  const { title, body } = await loadTicket(sentence)
  expect([title.length <= 121, title.at(-1), body]).toEqual([true, '…', sentence])
})

test("a tracker's key and address are kept, with other prose but no metadata", async () => {
  const issue = { id: 9, number: 12, title: 'Crash', body: null, state: 'open', html_url: 'https://example.com/12', steps: ['Open the cart twice'] }
  expect(await load('t.json', JSON.stringify({ action: 'opened', issue }))).toEqual({
    title: 'Crash', body: '## steps\n\n- Open the cart twice', criteria: [], attachments: [], id: '12', url: 'https://example.com/12',
  })
})

test.each([
  ['none', 'Just do it.\n- a note', []],
  ['checkboxes', '- [ ] One\n* [x] Two\n- note\n## Checklist\n- [x] I read the rules', ['One', 'Two']],
  ['wrapped and nested items', '## AC\n- One\n  wrapped\n- Roles:\n  - admin\n  - owner\n## Out of scope\n- Three', ['One wrapped', 'Roles: admin; owner']],
  ['subheadings', '## Acceptance criteria\n### API\n- One\nThe page:\n- Two\n## Design\n- no', ['One', 'Two']],
  ['a label', 'Done when: it loads', ['it loads']],
  ['scenarios', 'When I pay it fails.\n\n**Given** a cart\nWhen I pay\nThen it empties\nAnd I see it\n\nGiven none, when I pay, then no', ['Given a cart When I pay Then it empties And I see it', 'Given none, when I pay, then no']],
  ['fenced Gherkin', '```gherkin\nScenario: Pay\n  Given a cart\n  Then it shows\n```', ['Scenario: Pay: Given a cart Then it shows']],
  ['a list that mixes both', '## Criteria\n- When it fails, say so\n- Given a, when b, then c\n- And logs', ['When it fails, say so', 'Given a, when b, then c', 'And logs']],
  ['a sample in a fence', '```md\n## Acceptance criteria\n- [ ] no\n```', []],
])('criteria: %s', async (_, body, criteria) => expect((await load('t.md', `# T\n\n${body}`)).criteria).toEqual(criteria))

test('criteria that YAML reads as mappings keep their words', async () => {
  const { criteria } = await load('t.yaml', 'title: T\ncriteria:\n- Admins: see all\n- { given: a, when: b, then: c }')
  expect(criteria).toEqual(['Admins: see all', 'given a when b then c'])
})

test.each([
  '<!-- SECRET -->', 'a <!-- SECRET\n\nSECRET --> b', '<!-- SECRET', '<!--\n```\nSECRET\n```\n-->', '`\u200B``\n<!-- SECRET -->\n`\u200B``', '[//]: # (SECRET)',
  '<div hidden><div>a</div>SECRET</div>', '<p hidden>\n\nSECRET', '<span title=">" style="display: none">`SECRET`</span>', '<b style=font-size:0>SECRET</b>',
  '<script>SECRET</script>', '<img hidden alt="SECRET">', '<?SECRET?>', '<div>\n`<!-- SECRET -->`\n</div>', 'Use <script setup>\n<!-- SECRET -->',
  'a \\`<!-- SECRET -->`', 'a <b title="`"> <!-- SECRET --> `', 'a `\n\n b <!-- SECRET --> `', 'a ``<!-- SECRET -->`',
])('%j is hidden', async (hidden) => {
  const ticket = await load('t.json', JSON.stringify({ title: 'T <!-- SECRET -->', body: `Seen\n\n${hidden}`, criteria: [`Seen <!-- SECRET -->`] }))
  expect(JSON.stringify(ticket)).not.toContain('SECRET')
  expect(ticket.body).toContain('Seen')
})

test.each([
  '`<!-- a -->`', '```vue\n<template><p hidden /><!-- a --></template>\n```', 'a\n\n    <!-- a -->', 'Use <script setup> and <NuxtLink> here', 'a <!-- b',
  '<p class="hidden" aria-hidden="true" style="opacity: 0.5">a</p>', '<details><summary>a</summary>b</details>', '👩‍💻 ❤️ می‌خواهم', '[a][b]\n\n[b]: https://example.com',
])('%j is visible', async (body) => expect((await load('t.md', `# T\n\n${body}`)).body).toBe(body))

test('invisible characters are dropped, in code too', async () => {
  expect((await load('t.md', '# T\na\u200B\u202E\u{E0041}\u{E0101}\u001B\u200Db `c\u2066d` ❤\uFE0F\uFE0F\uFE01')).body).toBe('ab `cd` ❤\uFE0F')
})

test.each([
  ['empty-ticket', 't.md', ' \n'],
  ['empty-ticket', 't.md', '## Description\n<!-- Say what -->\n\n## Acceptance criteria\n- [ ]\n1.'],
  ['empty-ticket', 't.md', '---\nid: 1\n---\n'],
  ['empty-ticket', 't.json', '{"title": "", "body": null}'],
  ['empty-ticket', 't.yaml', ''],
  ['bad-ticket', 't.json', '{"title": "a"'],
  ['bad-ticket', 't.json', '[{"title": "a"}, {"title": "b"}]'],
  ['bad-ticket', 't.json', `{"title": ${'['.repeat(3000)}${']'.repeat(3000)}}`],
  ['bad-ticket', 't.md', '---\ntitle: Fix: it\n---\nBody'],
  ['bad-ticket', 't.yaml', 'title: &a [*a]'],
  ['not-utf8', 't.md', Buffer.from('café', 'latin1')],
  ['too-large', 't.md', 'a'.repeat(65_537)],
  ['too-large', 't.json', ' '.repeat(1_000_001)],
])('%s: %s (%#)', (code, name, text) => expect(load(name, text)).rejects.toMatchObject({ code }))

test.each([
  ['no-file', 'absent.md'],
  ['no-file', 'tickets/new page.md'],
  ['unreadable', projectRoot],
  ['ticket-url', 'https://example.com/issues/1'],
  ['empty-ticket', '  '],
])('%s: %j', (code, source) => expect(loadTicket(source)).rejects.toMatchObject({ code }))

test('any text gives a ticket with a title, or a UserError', () => {
  const piece = fc.oneof(fc.constantFrom('\n', '\n', '---', '# ', '- [ ] ', 'title: ', 'AC:', 'Given ', '```', '<!--', '-->', '<p hidden>', '{"', '[a](b.json)'), fc.string())
  const property = fc.asyncProperty(fc.array(piece, { maxLength: 15 }), async (pieces) => {
    const outcome = await loadTicket(` ${pieces.join('')}\n`).catch((error) => error)
    expect(outcome instanceof UserError || outcome.title.length > 0).toBe(true)
  })
  return fc.assert(property, { seed: 1, numRuns: 500 })
})
