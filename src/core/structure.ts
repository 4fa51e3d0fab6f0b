import { z } from 'zod'

/** A fact about a file's syntax tree that proves a criterion such as "uses NuxtLink". */
export const structuralCheckSchema = z.strictObject({
  criterion: z.string(),
  path: z.string(),
  /** `renders` a tag or component, `calls` a function, `imports` a module, `declares` a name, or has an `attribute` or directive. */
  relation: z.enum(['renders', 'calls', 'imports', 'declares', 'attribute']),
  name: z.string().min(1),
  present: z.boolean().default(true),
})

export type StructuralCheck = z.infer<typeof structuralCheckSchema>
