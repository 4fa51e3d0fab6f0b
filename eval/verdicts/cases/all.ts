import { lintFaults, testFaults, typeFaults } from './checks.ts'
import { preflightFaults } from './preflight.ts'
import { renderFaults } from './render.ts'
import { soundChanges } from './sound.ts'

export const cases = [...preflightFaults, ...lintFaults, ...typeFaults, ...testFaults, ...renderFaults, ...soundChanges]
