/** For one run of a linter, a type checker or a formatter. */
export const toolTimeoutMs = 10 * 60_000
export const testsTimeoutMs = 20 * 60_000
/** Jest's own default for one test. */
export const jestTimeoutMs = 5000

/** How much of a crashed tool's output is kept as the cause. */
export const maxCauseCharacters = 800
export const maxFailureCharacters = 3000
export const maxFrames = 6

/** Keeps a command line far below the system's limit. */
export const filesPerCommand = 500
