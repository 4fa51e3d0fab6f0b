import { describe, expect, it } from 'vitest'
import { taskCreateSchema } from '#shared/schemas/task'

describe('taskCreateSchema', () => {
  it('trims the title and fills in the rest', () => {
    expect(taskCreateSchema.parse({ title: ' Ship it ' })).toEqual({ title: 'Ship it', priority: 'medium', assigneeId: null, dueOn: null })
  })

  it.each([{ title: '  ' }, { title: 'Ship it', priority: 'urgent' }, { title: 'Ship it', dueOn: '2027-02-30' }])('refuses %j', (input) => {
    expect(taskCreateSchema.safeParse(input).success).toBe(false)
  })
})
