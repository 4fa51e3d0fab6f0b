import { expect, test } from 'vitest'
import { testManagers } from './managers.ts'
import { installed } from './support.ts'

testManagers('pnpm@9.15.0', 'pnpm@11.6.0', 'yarn@1.22.22', 'yarn@3.8.7', 'yarn@4.9.2', 'bun@1.3.0')

test("a native module that needs libuv's headers is compiled offline", async () => {
  const { environment, sh } = await installed({
    'package.json': { dependencies: { native: 'file:native' } },
    '.npmrc': 'install-links=true',
    'native/package.json': { name: 'native', version: '1.0.0', main: 'build/Release/native.node' },
    'native/binding.gyp': { targets: [{ target_name: 'native', sources: ['native.c'] }] },
    'native/native.c': '#include <node_api.h>\n#include <uv.h>\nNAPI_MODULE_INIT() { napi_create_uint32(env, UV_VERSION_MAJOR, &exports); return exports; }\n',
  })
  expect(environment.warnings).toEqual([])
  expect(await sh(`node -p "require('native')"`)).toBe('1')
})
