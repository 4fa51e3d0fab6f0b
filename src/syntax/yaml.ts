import { type Document, isScalar, parseAllDocuments, visit, YAMLParseError } from 'yaml'

/** Errors are in each document's `errors`. Repeated keys are found here, as the library's own check is quadratic. */
export function parseYaml(text: string): Document.Parsed[] {
  const documents = parseAllDocuments(text, { uniqueKeys: false, prettyErrors: false, merge: true })
  for (const document of documents) {
    visit(document, {
      Map(_, { items }) {
        const seen = new Set<unknown>()
        for (const { key } of items) {
          if (!isScalar(key)) continue
          const offset = key.range?.[0] ?? 0
          if (seen.has(key.value)) document.errors.push(new YAMLParseError([offset, offset], 'DUPLICATE_KEY', `The key "${key.source}" is repeated`))
          seen.add(key.value)
        }
      },
    })
  }
  return documents
}
