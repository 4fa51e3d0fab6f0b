import { tmpdir, userInfo } from 'node:os'
import { join } from 'node:path'

// One home for every test file, so that a fixture's dependencies are installed once.
process.env.MERGEPROOF_HOME ??= join(tmpdir(), `mergeproof-test-${userInfo().uid}`)
// Only the tests of the background process want one.
process.env.MERGEPROOF_COLD = '1'
