import { expect, test } from 'vitest'
import { isLocked } from '../../src/core/paths.ts'
import { isInstallInput } from '../../src/core/project.ts'

test.each(['product-requirements.txt', 'docs/system_requirements.txt', 'requirements-v2.txt', 'requirements/checkout.txt'])('%s is a manifest only in a Python project', (path) => {
  expect(isLocked(path)).toBe(false)
  expect(['typescript', 'nuxt', 'python'].filter((toolchain) => isInstallInput({ toolchain }, path))).toEqual(['python'])
})

test.each(['requirements.txt', 'api/requirements-dev.txt', 'test_requirements.txt', 'requirements/base.txt', 'gpu-requirements.in'])("%s is pip's in any project", (path) => {
  expect(isLocked(path)).toBe(true)
})

test.each(['Package.json', 'Vitest.Config.ts', 'TSCONFIG.json', 'src/Conftest.py', 'PyProject.toml', 'Pytest.ini'])('%s is locked, since macOS ignores case', (path) => {
  expect(isLocked(path)).toBe(true)
})
