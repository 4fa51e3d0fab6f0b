// vue-tsc needs TypeScript 6, and this project's `typescript` is 7.
process.argv.push('--project', __dirname)
require('vue-tsc').run(require.resolve('@typescript/typescript6/lib/tsc'))
