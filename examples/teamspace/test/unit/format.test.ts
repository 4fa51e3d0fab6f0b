import { describe, expect, it } from 'vitest'
import { formatDay, initials, percentage } from '~/utils/format'

describe('format', () => {
  it('prints a calendar day', () => {
    expect(formatDay('2027-03-01')).toBe('Mar 1, 2027')
  })

  it('takes initials from the first two words', () => {
    expect(initials(' acme  support team')).toBe('AS')
  })

  it('rounds a percentage, and gives 0 for an empty whole', () => {
    expect(percentage(2, 3)).toBe(67)
    expect(percentage(0, 0)).toBe(0)
  })
})
