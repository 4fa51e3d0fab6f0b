export const maxReplyLength = 4_000_000
export const maxEdits = 5000
export const maxFileBytes = 10_000_000
/** Longer files may be edited, but not rewritten. */
export const maxRewriteLines = 120
/** Blocks that together replace more than this share of a file's lines rewrite it. */
export const rewriteShare = 0.8
export const excerptLines = 15
export const excerptLineLength = 240
export const maxErrors = 10
/** The most matches or names that a message lists. */
export const maxListed = 20
/** A SEARCH found in more places than this is ambiguous without a closer look. */
export const maxCandidates = 500
