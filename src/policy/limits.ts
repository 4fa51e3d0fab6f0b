/** Names that one message lists before it says how many more there are. */
export const maxListedNames = 60

/** Names that a message offers in place of a misspelt one. */
export const maxSuggestions = 4

/** A timer this short only yields to the event loop. A longer one waits for something. */
export const maxYieldMs = 1
