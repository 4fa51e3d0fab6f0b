import type { H3Event } from 'h3'
import type { z } from 'zod'

/** The request's body. Answers 400, with the first problem as its message, if the schema refuses it. */
export async function readInput<Schema extends z.ZodType>(event: H3Event, schema: Schema): Promise<z.output<Schema>> {
  const result = schema.safeParse(await readBody(event))
  if (!result.success) throw createError({ status: 400, message: result.error.issues[0]?.message })
  return result.data
}

export function getIdParam(event: H3Event, name: string): number {
  const id = Number(getRouterParam(event, name))
  if (!Number.isSafeInteger(id)) throw createError({ status: 404, message: 'Not found' })
  return id
}
