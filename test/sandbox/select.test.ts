import { afterEach, expect, test, vi } from 'vitest'
import { UserError } from '../../src/core/errors.ts'
import { backends, describeSandboxes, selectSandbox } from '../../src/sandbox/select.ts'

afterEach(() => void vi.restoreAllMocks())

// First, since a sandbox that has worked is not tried again.
test('a broken default gives way to no other, and listing them opens no box', async () => {
  const usual = backends.find(({ name }) => name === (process.platform === 'darwin' ? 'seatbelt' : 'bubblewrap'))
  vi.spyOn(usual, 'missing').mockReturnValue('It is gone.')
  const opens = backends.map((backend) => vi.spyOn(backend, 'open'))
  await expect(selectSandbox()).rejects.toThrow(`${usual.name} does not work here.\nIt is gone.`)
  expect((await describeSandboxes()).map(({ name }) => name)).toEqual(backends.map(({ name }) => name))
  for (const open of opens) expect(open).not.toHaveBeenCalled()
})

test('the default sandbox is one that has run a command here', async () => {
  const { name, guarantees } = await selectSandbox()
  expect((await describeSandboxes()).filter(({ chosen }) => chosen)).toEqual([{ name, guarantees, chosen: true }])
})

test('an unknown name is refused, and no other sandbox stands in', async () => {
  for (const name of ['none', '']) await expect(selectSandbox(name)).rejects.toThrow(UserError)
  await expect(selectSandbox('none')).rejects.toThrow('It has: bubblewrap')
})
