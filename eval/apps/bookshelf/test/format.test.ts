import { expect, it } from 'vitest'
import { countOf } from '../utils/format'

it('adds an s to all but one', () => {
  expect([0, 1, 2].map((count) => countOf(count, 'book'))).toEqual(['0 books', '1 book', '2 books'])
})
