/** A larger file is generated or data: it is neither parsed nor searched. */
export const maxSourceBytes = 1_000_000

/** Parsed versions kept of one path: a base and a few candidates. */
export const cachedVersions = 4

/** Paths whose parses are kept, across every repository that the process reads. */
export const cachedPaths = 50_000

export const definitionsPerDiagnostic = 4
export const definitionLines = 30

/** Token budgets of the planner's context. Bodies get what the rest leaves of `contextTokens`, and `bodyTokens` at the least. */
export const contextTokens = 3200
export const mapTokens = 1000
export const bodyTokens = 1600
export const tokensPerBody = 550
export const dependencyTokens = 220
export const houseRuleTokens = 600

/** A target up to this size is shown whole, whichever nodes are named. */
export const shortFileTokens = 1200
/** A target whose nodes are not known is shown whole up to this size. */
export const longFileTokens = 6000
/** What is shown of a long file around its named nodes. */
export const surroundingTokens = 700
/** One signature or constant. */
export const signatureTokens = 260
/** The signatures of one file. */
export const outlineTokens = 300
