import { z } from 'zod'

export const taskStatuses = ['todo', 'doing', 'done'] as const
export const taskPriorities = ['low', 'medium', 'high'] as const

export const taskCreateSchema = z.object({
  title: z.string().trim().min(1, 'Give the task a title').max(120, 'Use at most 120 characters'),
  priority: z.enum(taskPriorities).default('medium'),
  assigneeId: z.int().positive().nullable().default(null),
  dueOn: z.iso.date().nullable().default(null),
})

export const taskSelectionSchema = z.object({ ids: z.array(z.int().positive()).min(1).max(500) })
export const taskMoveSchema = taskSelectionSchema.extend({ status: z.enum(taskStatuses) })

export type TaskStatus = (typeof taskStatuses)[number]
export type TaskPriority = (typeof taskPriorities)[number]
export type TaskDraft = z.input<typeof taskCreateSchema>

export interface Task {
  id: number
  title: string
  status: TaskStatus
  priority: TaskPriority
  assigneeId: number | null
  dueOn: string | null
}
