/** A larger file is generated or data: it is neither parsed nor searched. */
export const maxSourceBytes = 1_000_000

/** Parsed versions kept of one path: a base and a few candidates. */
export const cachedVersions = 4

/** Paths whose parses are kept, across every repository that the process reads. */
export const cachedPaths = 50_000

export const definitionsPerDiagnostic = 4
export const definitionLines = 30
