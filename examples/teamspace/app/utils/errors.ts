import { z } from 'zod'

const apiErrorSchema = z.object({ data: z.object({ message: z.string().min(1) }) })
const statusSchema = z.object({ status: z.number() })

/** The HTTP status of a failed request, if the server answered. */
export function errorStatus(error: unknown): number | undefined {
  return statusSchema.safeParse(error).data?.status
}

/** What to tell the user about a refused form or a failed request. */
export function errorMessage(error: unknown): string {
  const message = error instanceof z.ZodError ? error.issues[0]?.message : apiErrorSchema.safeParse(error).data?.data.message
  return message ?? 'Something went wrong. Try again.'
}

/** A failed request, as an error that shows the error page. */
export function pageError(error: unknown) {
  return createError({ status: errorStatus(error) ?? 500, message: errorMessage(error), fatal: import.meta.client })
}
