import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/fixtures/**', ...(process.env.MERGEPROOF_SLOW ? [] : ['**/*.slow.test.ts'])],
    setupFiles: ['test/support/setup.ts'],
    // Tests install, build and render real projects.
    testTimeout: 600_000,
    hookTimeout: 600_000,
    maxWorkers: 2,
  },
})
