export const maxRepairs = 3
/** No mutant of the changed lines is started after this long. */
export const mutationBudgetMs = 10_000
/** How often a run renews its leases and looks for a request to cancel. */
export const heartbeatMs = 500
