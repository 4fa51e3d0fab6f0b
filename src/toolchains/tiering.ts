import { setFlagsFromString } from 'node:v8'

/** Tools run much code for a few seconds, beside other gates, and V8's optimisers then cost more than they win. These keep them for far hotter code. */
export const tieringFlags = ['--invocation-count-for-maglev=2000', '--invocation-count-for-turbofan=100000']

/** Runs in the box. On the command line, the flags would reach `process.execArgv`, which Node refuses for a worker thread. */
export const optimiseLess = (): void => setFlagsFromString(tieringFlags.join(' '))
