import { expect, test } from 'vitest'
import { UserError } from '../../src/core/errors.ts'
import { describeSandboxes, selectSandbox } from '../../src/sandbox/select.ts'

test('the default sandbox is one that has run a command here', async () => {
  const { name, guarantees } = await selectSandbox()
  expect((await describeSandboxes()).filter(({ chosen }) => chosen)).toEqual([{ name, guarantees, chosen: true }])
})

test('an unknown name is refused, and no other sandbox stands in', async () => {
  for (const name of ['none', '']) await expect(selectSandbox(name)).rejects.toThrow(UserError)
  await expect(selectSandbox('none')).rejects.toThrow('It has: bubblewrap')
})
