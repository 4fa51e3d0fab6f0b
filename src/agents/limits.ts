/** How often the planner may ask to see more, and how often it may correct an unusable reply. */
export const plannerLooks = 2
export const plannerCorrections = 2
export const queriesPerLook = 6

/** Token budgets for parts of a prompt. */
export const lookTokens = 1500
export const readTokens = 900
export const signatureTokens = 900
export const sampleTestLines = 45

export const diagnosticsShown = 20
export const faultyNodeLines = 30
