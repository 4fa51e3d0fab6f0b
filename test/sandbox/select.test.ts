import { expect, test } from 'vitest'
import { UserError } from '../../src/core/errors.ts'
import { describeSandboxes, selectSandbox } from '../../src/sandbox/select.ts'

test('the default sandbox is one that has run a command here', async () => {
  expect(await describeSandboxes()).toContainEqual({ name: (await selectSandbox()).name, available: true })
})

test('an unknown name is refused, and no other sandbox stands in', async () => {
  await expect(selectSandbox('none')).rejects.toThrow(UserError)
  await expect(selectSandbox('none')).rejects.toThrow('It has: bubblewrap')
})
