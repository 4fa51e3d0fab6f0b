export const defaultMaxCostUsd = 0.5
/** For models whose price is unknown. */
export const defaultMaxTokens = 300_000

/** The limit on a reply, reasoning included. It is doubled once for a reply that was cut off. */
export const outputTokens = 16_000
/** Some local servers refuse a limit that their context cannot hold. */
export const localOutputTokens = 8000
/** A smaller limit would only buy a cut-off reply. */
export const minOutputTokens = 2000
/** Vendors' tokenizers count more than ours does. */
export const inputMargin = 1.4

export const maxRetries = 3
export const firstRetryMs = 500
/** All the waits of one request together. */
export const maxWaitMs = 30_000
export const attemptMs = 600_000
export const maxCauseLength = 500

export const exchangePollMs = 100
/** A reply file counts as whole once it has not changed for this long. */
export const exchangeQuietMs = 1000
