import { parse, type ParseError } from 'jsonc-parser'
import { z } from 'zod'

/** Reads the JSON object in a reply, past any prose or fence around it. */
export function readJson<Schema extends z.ZodType>(reply: string, schema: Schema): { value: z.infer<Schema> } | { problem: string } {
  const start = reply.search(/\{\s*"/)
  const errors: ParseError[] = []
  const json: unknown = parse(reply.slice(start, reply.lastIndexOf('}') + 1), errors, { allowTrailingComma: true })
  if (start === -1 || errors.length > 0) return { problem: 'The reply is not one complete JSON object.' }
  const result = schema.safeParse(json)
  return result.success ? { value: result.data } : { problem: z.prettifyError(result.error) }
}
