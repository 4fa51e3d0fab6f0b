import type { Project } from '#shared/schemas/project'
import type { Task, TaskDraft, TaskStatus } from '#shared/schemas/task'

export const useProjectStore = defineStore('project', () => {
  const request = useRequestFetch()
  const organisation = useOrganisationStore()

  const current = ref<Project | null>(null)
  const tasks = ref<Task[]>([])

  async function load(id: number) {
    const data = await request<{ project: Project, tasks: Task[] }>(`/api/orgs/${organisation.slug}/projects/${id}`)
    current.value = data.project
    tasks.value = data.tasks
  }

  function tasksUrl() {
    return `/api/orgs/${organisation.slug}/projects/${current.value?.id}/tasks`
  }

  async function addTask(draft: TaskDraft) {
    const task = await request<Task>(tasksUrl(), { method: 'POST', body: draft })
    tasks.value.push(task)
  }

  async function moveTasks(ids: number[], status: TaskStatus) {
    await request<Task[]>(tasksUrl(), { method: 'PATCH', body: { ids, status } })
    tasks.value = tasks.value.map(task => ids.includes(task.id) ? { ...task, status } : task)
  }

  async function removeTasks(ids: number[]) {
    await request<{ deleted: number }>(tasksUrl(), { method: 'DELETE', body: { ids } })
    tasks.value = tasks.value.filter(task => !ids.includes(task.id))
  }

  return { current, tasks, load, addTask, moveTasks, removeTasks }
})
