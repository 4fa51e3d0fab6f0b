/** How often the planner may ask to see more, and how often it may correct an unusable reply. */
export const plannerLooks = 2
export const plannerCorrections = 2
export const queriesPerLook = 6

/** Token budgets for parts of a prompt. */
export const lookTokens = 1500
export const readTokens = 900
export const testerReadTokens = 1200
export const signatureTokens = 900
/** Added to the reads and to the signatures of an owner who works on both sides. */
export const secondSideTokens = 400
export const sampleTestLines = 45

export const longestChars = 100_000

export const diagnosticsShown = 20
export const faultyNodeLines = 30

/** For `cover`: how many unnoticed faults of a module are listed, how much of each, and how much of an existing test. */
export const faultsShown = 80
export const mutantCharacters = 100
export const modelTestLines = 80
/** For `upgrade`: the places that are listed for one cause, and the tokens of the planner's list of files. */
export const placesShown = 25
export const fileListTokens = 3000
