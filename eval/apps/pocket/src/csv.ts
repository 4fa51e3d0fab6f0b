import type { Category, Draft } from './expense'

/** One expense on each line: note, category, dollars. */
export function parseCsv(text: string): Draft[] {
  return text.split('\n').map((line) => {
    const [note, category, amount] = line.split(',')
    return { note: note.trim(), category: category.trim() as Category, cents: Math.round(Number(amount) * 100) }
  })
}
