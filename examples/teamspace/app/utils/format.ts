// A fixed locale and zone, so that the server and the browser print the same text.
const dayFormat = new Intl.DateTimeFormat('en-US', { month: 'short', day: 'numeric', year: 'numeric', timeZone: 'UTC' })

export function formatDay(isoDate: string): string {
  return dayFormat.format(new Date(isoDate))
}

export function initials(name: string): string {
  return name.trim().split(/\s+/).slice(0, 2).map(word => word.charAt(0)).join('').toUpperCase()
}

export function pluralise(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`
}

export function percentage(part: number, whole: number): number {
  return whole === 0 ? 0 : Math.round(part / whole * 100)
}
