import type { JSONSchema7 } from '@ai-sdk/provider'
import { z } from 'zod'

/** The JSON Schema that vendors' strict modes share: closed objects, every field required, no defaults. */
export function strictSchema(schema: z.ZodType): JSONSchema7 {
  const { $schema: _dialect, ...strict } = z.toJSONSchema(schema, {
    target: 'draft-7',
    io: 'input',
    override({ jsonSchema: node }) {
      delete node.default
      delete node.minLength
      // llama.cpp's grammars have no class escapes.
      if (node.pattern && !node.pattern.includes('[')) node.pattern = node.pattern.replaceAll('\\d', '[0-9]')
      if (node.properties) Object.assign(node, { required: Object.keys(node.properties), additionalProperties: false })
    },
  })
  return strict as JSONSchema7
}
