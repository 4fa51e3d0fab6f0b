export interface Book {
  id: number
  title: string
  author: string
  year: number
  series: { name: string; number: number } | null
}

export interface Loan {
  id: number
  bookId: number
  borrower: string
  /** YYYY-MM-DD */
  dueOn: string
}
