<script setup lang="ts">
import type { Member } from '#shared/schemas/member'
import { type Task, taskPriorities, type TaskPriority, type TaskStatus, taskStatuses } from '#shared/schemas/task'

type SortKey = 'title' | 'status' | 'priority' | 'assignee' | 'dueOn'

interface Filters {
  search: string
  status: TaskStatus | 'all'
  priority: TaskPriority | 'all'
  assignee: number | 'all' | 'nobody'
}

const props = defineProps<{
  tasks: Task[]
  members: Member[]
  editable?: boolean
}>()

const emit = defineEmits<{
  move: [ids: number[], status: TaskStatus]
  remove: [ids: number[]]
}>()

const columns: { key: SortKey, label: string }[] = [
  { key: 'title', label: 'Task' },
  { key: 'status', label: 'Status' },
  { key: 'priority', label: 'Priority' },
  { key: 'assignee', label: 'Assignee' },
  { key: 'dueOn', label: 'Due' },
]
const pageSizes = [8, 25, 50]
const statusTones = { todo: 'grey', doing: 'blue', done: 'green' } as const
const priorityDots: Record<TaskPriority, string> = { low: 'bg-slate-300', medium: 'bg-amber-400', high: 'bg-rose-500' }

const memberNames = computed(() => new Map(props.members.map(member => [member.id, member.name])))

function assigneeName(task: Task): string | undefined {
  return task.assigneeId === null ? undefined : memberNames.value.get(task.assigneeId)
}

// Filtering

const noFilters: Filters = { search: '', status: 'all', priority: 'all', assignee: 'all' }
const filters = reactive({ ...noFilters })

const isFiltered = computed(() =>
  filters.search !== '' || filters.status !== 'all' || filters.priority !== 'all' || filters.assignee !== 'all',
)

function matchesFilters(task: Task): boolean {
  if (filters.status !== 'all' && task.status !== filters.status) return false
  if (filters.priority !== 'all' && task.priority !== filters.priority) return false
  if (filters.assignee !== 'all' && (task.assigneeId ?? 'nobody') !== filters.assignee) return false
  return task.title.toLowerCase().includes(filters.search.trim().toLowerCase())
}

const filteredTasks = computed(() => props.tasks.filter(matchesFilters))

const statusTabs = computed(() => [
  { value: 'all' as const, label: 'All', count: props.tasks.length },
  ...taskStatuses.map(status => ({
    value: status,
    label: statusLabels[status],
    count: props.tasks.filter(task => task.status === status).length,
  })),
])

function clearFilters() {
  Object.assign(filters, noFilters)
}

// Sorting

const sort = ref<{ key: SortKey, descending: boolean } | null>(null)

function sortValue(task: Task, key: SortKey): string | number | undefined {
  switch (key) {
    case 'title':
      return task.title
    case 'status':
      return taskStatuses.indexOf(task.status)
    case 'priority':
      return taskPriorities.indexOf(task.priority)
    case 'assignee':
      return assigneeName(task)
    case 'dueOn':
      return task.dueOn ?? undefined
  }
}

const sortedTasks = computed(() => {
  if (!sort.value) return filteredTasks.value
  const { key, descending } = sort.value

  return filteredTasks.value.toSorted((first, second) => {
    const left = sortValue(first, key)
    const right = sortValue(second, key)
    // Blanks go last in both directions.
    if (left === undefined || right === undefined) return Number(left === undefined) - Number(right === undefined)
    const order = String(left).localeCompare(String(right), 'en', { numeric: true })
    return descending ? -order : order
  })
})

/** Ascending, then descending, then the order of creation. */
function cycleSort(key: SortKey) {
  if (sort.value?.key !== key) sort.value = { key, descending: false }
  else sort.value = sort.value.descending ? null : { key, descending: true }
}

function sortDirection(key: SortKey) {
  if (sort.value?.key !== key) return undefined
  return sort.value.descending ? 'descending' : 'ascending'
}

// Paging

const page = ref(1)
const pageSize = ref(8)

const pageCount = computed(() => Math.max(1, Math.ceil(sortedTasks.value.length / pageSize.value)))
const offset = computed(() => (page.value - 1) * pageSize.value)
const visibleTasks = computed(() => sortedTasks.value.slice(offset.value, offset.value + pageSize.value))

const rangeLabel = computed(() =>
  `${offset.value + 1}–${offset.value + visibleTasks.value.length} of ${pluralise(sortedTasks.value.length, 'task')}`,
)

watch([filters, sort, pageSize], () => {
  page.value = 1
})

watch(pageCount, (count) => {
  page.value = Math.min(page.value, count)
})

// Selection

const selectedIds = ref<number[]>([])
const confirmingRemoval = ref(false)

const selectedOnPage = computed(() => visibleTasks.value.filter(task => selectedIds.value.includes(task.id)).length)
const wholePageSelected = computed(() => selectedOnPage.value > 0 && selectedOnPage.value === visibleTasks.value.length)

function setSelected(tasks: Task[], selected: boolean) {
  const ids = tasks.map(task => task.id)
  const others = selectedIds.value.filter(id => !ids.includes(id))
  selectedIds.value = selected ? [...others, ...ids] : others
}

let lastToggledId: number | undefined

/** With Shift held, the rows between this one and the last one toggled follow it. */
function toggleTask(task: Task, event: MouseEvent) {
  const rows = visibleTasks.value
  const to = rows.indexOf(task)
  const anchor = event.shiftKey ? rows.findIndex(row => row.id === lastToggledId) : -1
  const from = anchor === -1 ? to : anchor

  setSelected(rows.slice(Math.min(from, to), Math.max(from, to) + 1), !selectedIds.value.includes(task.id))
  lastToggledId = task.id
}

function togglePage() {
  setSelected(visibleTasks.value, !wholePageSelected.value)
}

function selectAllMatches() {
  selectedIds.value = filteredTasks.value.map(task => task.id)
}

function clearSelection() {
  selectedIds.value = []
}

function moveSelection(status: TaskStatus) {
  emit('move', selectedIds.value, status)
  clearSelection()
}

function removeSelection() {
  emit('remove', selectedIds.value)
  clearSelection()
}

// A bulk action must never reach a task that the filters hide.
watch(filteredTasks, (tasks) => {
  const shown = new Set(tasks.map(task => task.id))
  selectedIds.value = selectedIds.value.filter(id => shown.has(id))
})

watch(selectedIds, () => {
  confirmingRemoval.value = false
})
</script>

<template>
  <section class="card overflow-hidden" aria-label="Task list">
    <div role="group" aria-label="Filter by status" class="flex gap-6 overflow-x-auto border-b border-slate-200 px-4">
      <button
        v-for="tab in statusTabs"
        :key="tab.value"
        type="button"
        class="cursor-pointer border-b-2 py-3 font-medium whitespace-nowrap"
        :class="filters.status === tab.value ? 'border-indigo-600 text-indigo-700' : 'border-transparent text-slate-600'"
        :aria-pressed="filters.status === tab.value"
        @click="filters.status = tab.value"
      >
        {{ tab.label }}
        <span class="ml-1 rounded-full bg-slate-100 px-2 py-0.5 text-xs text-slate-700">{{ tab.count }}</span>
      </button>
    </div>

    <div class="flex flex-wrap gap-2 border-b border-slate-200 p-4">
      <input
        v-model="filters.search"
        type="search"
        class="field grow"
        aria-label="Search tasks"
        placeholder="Search tasks"
      >
      <select v-model="filters.priority" class="field" aria-label="Filter by priority">
        <option value="all">
          Any priority
        </option>
        <option v-for="priority in taskPriorities" :key="priority" :value="priority">
          {{ priorityLabels[priority] }}
        </option>
      </select>
      <select v-model="filters.assignee" class="field" aria-label="Filter by assignee">
        <option value="all">
          Anyone
        </option>
        <option value="nobody">
          Unassigned
        </option>
        <option v-for="member in members" :key="member.id" :value="member.id">
          {{ member.name }}
        </option>
      </select>
      <button v-if="isFiltered" type="button" class="button" @click="clearFilters">
        Clear filters
      </button>
    </div>

    <div
      v-if="selectedIds.length"
      role="group"
      aria-label="Selected tasks"
      class="flex flex-wrap items-center gap-2 border-b border-indigo-100 bg-indigo-50 px-4 py-2"
    >
      <p class="font-medium text-indigo-900">
        {{ pluralise(selectedIds.length, 'task') }} selected
      </p>
      <button
        v-if="selectedIds.length < filteredTasks.length"
        type="button"
        class="cursor-pointer text-indigo-700 underline"
        @click="selectAllMatches"
      >
        Select all {{ filteredTasks.length }}
      </button>

      <div v-if="confirmingRemoval" class="ml-auto flex items-center gap-2">
        <p>This cannot be undone.</p>
        <button type="button" class="button border-red-700 bg-red-700 text-white" @click="removeSelection">
          Delete {{ pluralise(selectedIds.length, 'task') }}
        </button>
        <button v-focus type="button" class="button" @click="confirmingRemoval = false">
          Cancel
        </button>
      </div>
      <div v-else class="ml-auto flex flex-wrap gap-2">
        <button
          v-for="status in taskStatuses"
          :key="status"
          type="button"
          class="button"
          @click="moveSelection(status)"
        >
          Mark {{ statusLabels[status].toLowerCase() }}
        </button>
        <button type="button" class="button text-red-700" @click="confirmingRemoval = true">
          Delete
        </button>
      </div>
    </div>

    <div v-if="visibleTasks.length" class="overflow-x-auto">
      <table class="data-table whitespace-nowrap" aria-label="Tasks">
        <thead>
          <tr>
            <th v-if="editable" scope="col" class="w-8 pr-0">
              <input
                type="checkbox"
                aria-label="Select this page"
                :checked="wholePageSelected"
                :indeterminate.prop="selectedOnPage > 0 && !wholePageSelected"
                @change="togglePage"
              >
            </th>
            <th
              v-for="column in columns"
              :key="column.key"
              scope="col"
              :aria-sort="sortDirection(column.key)"
            >
              <button type="button" class="inline-flex cursor-pointer items-center gap-1 hover:text-slate-900" @click="cycleSort(column.key)">
                {{ column.label }}
                <svg
                  aria-hidden="true"
                  viewBox="0 0 12 12"
                  class="size-3 fill-current"
                  :class="{ 'invisible': !sortDirection(column.key), 'rotate-180': sort?.descending }"
                >
                  <path d="M6 3l4 6H2z" />
                </svg>
              </button>
            </th>
          </tr>
        </thead>
        <tbody>
          <tr
            v-for="task in visibleTasks"
            :key="task.id"
            :class="selectedIds.includes(task.id) ? 'bg-indigo-50/50' : 'hover:bg-slate-50'"
          >
            <td v-if="editable" class="pr-0">
              <input
                type="checkbox"
                :checked="selectedIds.includes(task.id)"
                :aria-label="`Select ${task.title}`"
                @click="toggleTask(task, $event)"
              >
            </td>
            <th scope="row" class="font-medium whitespace-normal">
              {{ task.title }}
            </th>
            <td>
              <AppBadge :tone="statusTones[task.status]">
                {{ statusLabels[task.status] }}
              </AppBadge>
            </td>
            <td>
              <span class="flex items-center gap-2">
                <span class="size-2 rounded-full" :class="priorityDots[task.priority]" />
                {{ priorityLabels[task.priority] }}
              </span>
            </td>
            <td class="py-0">
              <span v-if="assigneeName(task)" class="flex items-center gap-2">
                <UserAvatar :name="assigneeName(task) ?? ''" />
                {{ assigneeName(task) }}
              </span>
              <span v-else class="text-slate-500">Unassigned</span>
            </td>
            <td class="text-slate-600 tabular-nums">
              <time v-if="task.dueOn" :datetime="task.dueOn">{{ formatDay(task.dueOn) }}</time>
              <span v-else class="text-slate-500">No date</span>
            </td>
          </tr>
        </tbody>
      </table>
    </div>

    <div v-else class="px-4 py-16 text-center">
      <p class="font-medium">
        {{ isFiltered ? 'No tasks match' : 'No tasks yet' }}
      </p>
      <p class="mt-1 text-slate-600">
        {{ isFiltered ? 'Try other words, or clear the filters.' : 'Tasks that are added to this project appear here.' }}
      </p>
    </div>

    <nav
      v-if="visibleTasks.length"
      aria-label="Pages"
      class="flex flex-wrap items-center gap-2 border-t border-slate-200 px-4 py-3"
    >
      <p class="mr-auto text-slate-600" aria-live="polite">
        {{ rangeLabel }}
      </p>
      <select v-model="pageSize" class="field" aria-label="Tasks per page">
        <option v-for="size in pageSizes" :key="size" :value="size">
          {{ size }} per page
        </option>
      </select>
      <button
        type="button"
        class="button"
        :disabled="page === 1"
        @click="page--"
      >
        Previous
      </button>
      <button
        type="button"
        class="button"
        :disabled="page === pageCount"
        @click="page++"
      >
        Next
      </button>
    </nav>
  </section>
</template>
