/** A tracker's export holds much besides the ticket. */
export const maxTicketBytes = 1_000_000
/** Characters in a title, body or criterion, and in all of them together. GitHub's limit for an issue. */
export const maxTextLength = 65_536
export const maxTitleLength = 120
export const maxAttachments = 8
export const maxAttachmentBytes = 10_000_000
/** Characters of one attachment that may go into a prompt. */
export const maxSliceLength = 16_000
/** Levels of nesting in JSON or YAML. */
export const maxDepth = 100
