import { document, inert, list } from '../../core/markdown.ts'
import { redact } from '../../core/redact.ts'
import type { Note } from './types.ts'

const maxDetails = 12
const maxDetailLength = 1000

export const noteOpening = 'Mergeproof: '
export const noteFooter = 'This comment is kept up to date.'

/** A reply that quotes the note does not both open and end like one. */
export const isNote = (text: string): boolean => text.startsWith(noteOpening) && text.trimEnd().endsWith(noteFooter)

/** Short enough for every tracker, and free of secrets. */
export function fitted({ headline, details = [], link }: Note): Required<Omit<Note, 'link'>> & Pick<Note, 'link'> {
  const lines = details.flatMap((detail) => redact(detail).split('\n')).filter((line) => line.trim())
  return { headline, details: lines.slice(0, maxDetails).map((line) => line.slice(0, maxDetailLength).toWellFormed()), link: link && URL.parse(link)?.href }
}

export function noteAsMarkdown(note: Note): string {
  const { headline, details, link } = fitted(note)
  return document(noteOpening + inert(headline), link && `<${link}>`, list(details), noteFooter).trimEnd()
}
