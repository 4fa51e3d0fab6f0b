/** Past this many changed lines in one file, findings are matched by their line's text and number alone. */
export const maxDiffEdits = 5000

/** Files of each kind that are linted to see whether the linter works. */
export const warmLintFiles = 2
/** Test files that are run ahead of need, to warm the runner. */
export const heatedTestFiles = 3

/** How often a test that newly fails is run again, to tell broken from flaky. */
export const rerunsOfFailures = { quick: 1, full: 3 }
/** How often a flaky test is run on the base, to see whether it is flaky there too. */
export const rerunsOnBase = 6
/** How often the full proof repeats new and changed tests that passed. */
export const rerunsOfNewTests = 1

/** Below this share of typed identifiers, type errors say too little to steer a repair. */
export const wantedTypeCoverage = 98

/** What a gate's tools are expected to need. With less free, gates take turns and idle workers are ended. */
export const gateMemoryMb = 1536
/** The boxes that wait for the next full proof: those that were asked for last. */
export const maxSpares = 4
/** Tools grow with every tree that they see, so a resident box is replaced after this many. */
export const maxResidentUses = 200
