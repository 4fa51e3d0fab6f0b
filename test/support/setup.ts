import { tmpdir, userInfo } from 'node:os'
import { join } from 'node:path'

// One home for every test file, so that a fixture's dependencies are installed once.
process.env.MERGEPROOF_HOME ??= join(tmpdir(), `mergeproof-test-${userInfo().uid}`)
