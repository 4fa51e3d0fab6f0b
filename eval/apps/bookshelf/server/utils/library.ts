import type { H3Event } from 'h3'
import type { Book, Loan } from '~/types'

// Everything is kept in memory, so a restart brings these back.
export const books: Book[] = [
  { id: 1, title: 'A Wizard of Earthsea', author: 'Ursula K. Le Guin', year: 1968, series: { name: 'Earthsea', number: 1 } },
  { id: 2, title: 'The Tombs of Atuan', author: 'Ursula K. Le Guin', year: 1971, series: { name: 'Earthsea', number: 2 } },
  { id: 3, title: 'Dune', author: 'Frank Herbert', year: 1965, series: { name: 'Dune', number: 1 } },
  { id: 4, title: 'Foundation', author: 'Isaac Asimov', year: 1951, series: { name: 'Foundation', number: 1 } },
  { id: 5, title: 'Mort', author: 'Terry Pratchett', year: 1987, series: { name: 'Discworld', number: 4 } },
  { id: 6, title: 'A Tour of C++', author: 'Bjarne Stroustrup', year: 2013, series: null },
  { id: 7, title: 'Emma', author: 'Jane Austen', year: 1815, series: null },
]

export const loans: Loan[] = [
  { id: 1, bookId: 3, borrower: 'Accounts', dueOn: '2027-02-01' },
  { id: 2, bookId: 5, borrower: 'Support', dueOn: '2027-03-15' },
  { id: 3, bookId: 2, borrower: 'Design', dueOn: '2027-01-10' },
]

export function requireBook(event: H3Event): Book {
  const book = books.find(({ id }) => id === Number(getRouterParam(event, 'id')))
  if (!book) throw createError({ statusCode: 404, message: 'Book not found' })
  return book
}
