import { paced } from '../../sandbox/pace.ts'

export const buildTimeoutMs = 20 * 60_000
export const seedTimeoutMs = paced(120_000)
export const startTimeoutMs = paced(60_000)
/** For one request, and for one page to load and hydrate. */
export const loadTimeoutMs = paced(45_000)
/** A dev server compiles the app during the first load. */
export const devLoadTimeoutMs = paced(150_000)
/** For one call to the driver: a start, a page or a whole scenario. */
export const callTimeoutMs = 6 * 60_000

/** How long a login to a dev server is used before it is made again. */
export const keptSessionMs = 5 * 60_000

/** A page has settled when no request has been open for this long. */
export const quietMs = paced(120)
/** A request that stays open longer is taken for a stream or a long poll. */
export const openRequestMs = paced(5000)
/** How long an app that threw before mounting gets to mount anyway. */
export const crashGraceMs = paced(1000)
/** How long a scenario's step is retried on a settled page. */
export const retryMs = paced(2000)
export const pollMs = paced(30)

export const maxMessageChars = 700
export const maxExcerptChars = 600
export const maxOutputChars = 1500
export const maxFrames = 4
export const maxFindingsPerPage = 200
export const maxLinksPerPage = 300
/** Shorter values turn up in a bundle by chance. */
export const minCanaryLength = 8
