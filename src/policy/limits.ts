/** Names that one message lists before it says how many more there are. */
export const maxListedNames = 60

/** Names that a message offers in place of a misspelt one. */
export const maxSuggestions = 4

/** A timer this short only yields to the event loop. A longer one waits for something. */
export const maxYieldMs = 1

/** The share of letter pairs that a suggestion has in common with the wrong name. */
export const minLikeness = 0.2

/** Steps that a rule takes from a name to its definition, or from a function to its callers. */
export const maxHops = 6

/** How far into a file a notice that it is generated may start. */
export const maxHeaderOffset = 200
