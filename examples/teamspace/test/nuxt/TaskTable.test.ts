import { mountSuspended } from '@nuxt/test-utils/runtime'
import { describe, expect, it } from 'vitest'
import type { Task } from '#shared/schemas/task'
import TaskTable from '~/components/TaskTable.vue'

const tasks: Task[] = Array.from({ length: 10 }, (_, index) => ({
  id: index + 1,
  title: `Task ${index + 1}`,
  status: 'todo',
  priority: index === 9 ? 'high' : 'low',
  assigneeId: null,
  dueOn: index === 4 ? '2027-03-01' : null,
}))

async function mountTable() {
  const table = await mountSuspended(TaskTable, { props: { tasks, members: [], editable: true } })
  return {
    table,
    titles: () => table.findAll('tbody th').map(cell => cell.text()),
    click: (name: string) => table.findAll('button').find(button => button.text() === name)!.trigger('click'),
  }
}

describe('TaskTable', () => {
  it('pages through the tasks', async () => {
    const { titles, click } = await mountTable()
    expect(titles()).toHaveLength(8)

    await click('Next')
    expect(titles()).toEqual(['Task 9', 'Task 10'])
  })

  it('sorts tasks without a date last in both directions', async () => {
    const { titles, click } = await mountTable()

    await click('Due')
    expect(titles()[0]).toBe('Task 5')
    await click('Due')
    expect(titles()[0]).toBe('Task 5')
  })

  it('drops tasks from the selection when a filter hides them', async () => {
    const { table, click } = await mountTable()
    await table.get('[aria-label="Select this page"]').setValue(true)
    await click('Select all 10')
    await table.get('[aria-label="Filter by priority"]').setValue('high')
    await click('Mark done')

    expect(table.emitted('move')).toEqual([[[10], 'done']])
  })
})
