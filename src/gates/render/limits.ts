/** Pages that are loaded for one change. Those that can mount a changed component come first. */
export const maxPages = { quick: 6, full: 30 }
/** Pages that are loaded only to find links to dynamic routes. */
export const maxScoutedPages = 8
export const maxScreenshots = 6
/** After this many failures that the production build does not share, the dev server is done without. */
export const maxDevServerFaults = 2
