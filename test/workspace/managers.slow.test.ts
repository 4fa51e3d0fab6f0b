import { testManagers } from './managers.ts'

testManagers('pnpm@9.15.0', 'pnpm@11.6.0', 'yarn@1.22.22', 'yarn@3.8.7', 'yarn@4.9.2', 'bun@1.3.0')
