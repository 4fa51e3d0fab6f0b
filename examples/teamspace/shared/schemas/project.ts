import { z } from 'zod'

export const projectCreateSchema = z.object({
  name: z.string().trim().min(1, 'Give the project a name').max(80, 'Use at most 80 characters'),
  description: z.string().trim().max(200, 'Use at most 200 characters').default(''),
})

export interface Project {
  id: number
  name: string
  description: string
}

export interface ProjectSummary extends Project {
  taskCount: number
  doneCount: number
}
