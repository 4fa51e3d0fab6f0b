export const maxRepairs = 3
/** How often a run renews its leases and looks for a request to cancel. */
export const heartbeatMs = 500
