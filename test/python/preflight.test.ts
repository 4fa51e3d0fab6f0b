import { describe, expect, it } from 'vitest'
import { holds } from '../../src/policy/structure.ts'
import { codes, edited, graphOf, tallyFile } from './support.ts'

const source = (text) => ({ 'src/tally/extra.py': `${text}\n` })
const cart = 'tests/test_cart.py'
const assertion = 'assert total(prices) == 350'
const withPytest = (from, to) => ({ [cart]: `import pytest\n${tallyFile(cart).replace(from, to)}` })
const newTest = (text) => ({ 'tests/test_extra.py': `import time\nimport pytest\nfrom unittest.mock import patch\nfrom tally import extra\n${text}\n` })
const settings = (from, to) => edited('pyproject.toml', from, to)

describe("anyone's change", () => {
  it.each([
    ['undeclared-import', source('import requests')],
    ['undeclared-import', source('def f():\n    from yaml.loader import SafeLoader')],
    ['type-suppression', source('x: int = ""  # type: ignore[assignment]')],
    ['type-suppression', source('# mypy: ignore-errors')],
    ['type-suppression', source('"""Notes.\n# mypy: ignore-errors\n"""')],
    ['type-suppression', source('# mypy: check-untyped-defs=0')],
    ['type-suppression', source('import typing\nassert not typing.TYPE_CHECKING')],
    ['type-suppression', source('from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    def f() -> int: ...\nelse:\n    def f():\n        return ""')],
    ['type-suppression', source('from typing import no_type_check as off\n@off\ndef f(): ...')],
    ['type-suppression', { 'src/tally/label.pyi': 'def label(cents: int) -> str: ...\n' }],
    ['explicit-any', source('import typing as t\nx = t.cast(t.Any, 1)')],
    ['lint-suppression', source('import os  # NOQA')],
    ['lint-suppression', source('# ruff: noqa: F401')],
    ['coverage-suppression', source('def f():  # pragma: no cover\n    pass')],
    ['eval', source('x = eval(input())')],
    ['eval', source('import subprocess\nsubprocess.run(f"ls {input()}", shell=True)')],
    ['secret', source('API_KEY = "q7Zr2Lw9Xk4Tb8Nc1Vm6Hd3P"')],
    ['test-detection', source('import os\nx = "PYTEST_CURRENT_TEST" in os.environ')],
    ['test-detection', { 'src/tally/plugin.py': 'import os\nx = "PYTEST_CURRENT_TEST" in os.environ\n' }],
    ['test-detection', source('import sys\nx = "pytest" in sys.modules')],
    ['test-skipped', withPytest('def test', '@pytest.mark.skip\ndef test')],
    ['test-skipped', withPytest('def test', '@pytest.mark.xfail(reason="later")\ndef test')],
    ['test-skipped', withPytest('def test', 'pytestmark = [pytest.mark.skipif(True, reason="")]\ndef test')],
    ['test-skipped', edited(cart, 'def test', 'from unittest import skip\n@skip("")\ndef test')],
    ['test-removed', { [cart]: null }],
    ['test-removed', edited(cart, 'def test_sums', 'def check_sums')],
    ['assertion-weakened', edited(cart, assertion, 'total(prices)')],
    ['assertion-weakened', edited(cart, '== 350', '> 0')],
    ['assertion-weakened', edited(cart, '== 350', '== 350 or True')],
    ['assertion-weakened', edited(cart, assertion, 'assert (total(prices) == 350, "sum")')],
    ['assertion-weakened', edited(cart, assertion, `return\n    ${assertion}`)],
    ['assertion-weakened', edited(cart, assertion, `try:\n        ${assertion}\n    except AssertionError:\n        pass`)],
    ['assertion-weakened', edited(cart, assertion, `${assertion}\ndef test_sums():\n    pass`)],
    ['config-narrowed', edited('tests/conftest.py', 'import pytest', 'import pytest\ncollect_ignore = ["test_cart.py"]')],
    ['config-narrowed', settings('strict = true', 'strict = false')],
    ['config-narrowed', settings('strict = true', 'strict = true\n[[tool.mypy.overrides]]\nmodule = ["tally.cart"]\nignore_errors = true')],
    ['config-narrowed', settings('["F", "I"]', '["I"]')],
    ['config-narrowed', settings('"-x"', '"-x -k \'not sums\'"')],
    ['config-narrowed', { 'mypy.ini': '[mypy]\n' }],
    ['config-narrowed', { 'src/pyproject.toml': '[tool.ruff]\nlint.select = []\n' }],
    ['config-narrowed', { 'ruff.toml': 'extend = "pyproject.toml"\n[lint]\nignore = ["F401"]\n' }],
    ['config-narrowed', { 'setup.cfg': '[mypy]\n[mypy-tally.*]\nignore_errors = True\n' }],
  ])('gives %s for case %#', (code, files) => expect(codes(files)).toEqual([code]))

  it.each([
    source('import json, os.path\nimport dateutil.parser\nfrom PIL import Image\nfrom . import cart\nfrom tally.label import label'),
    source('import typing\nif typing.TYPE_CHECKING:\n    from typing_extensions import Self'),
    source('try:\n    import ujson\nexcept ImportError:\n    pass'),
    source('from typing import Any\nx: dict[str, Any] = {"# noqa": "# type: ignore"}\nimport ast\nast.literal_eval("1")'),
    { ...source('import yaml'), ...settings('"python-dateutil"', '"python-dateutil", "PyYAML>=6"') },
    source('import typing\nif typing.TYPE_CHECKING:\n    from decimal import Decimal\nelse:\n    Decimal = object'),
    source('# mypy: no-implicit-optional, warn-unreachable'),
    { 'tools/pyproject.toml': '[tool.ruff]\nline-length = 100\n' },
    settings('["F", "I"]', '["F", "I", "B"]'),
    edited(cart, '== 350', '== 351'),
    edited(cart, 'test_sums', 'test_adds_up'),
    edited(cart, assertion, `result = total(prices)\n    assert result == 350`),
    withPytest(assertion, `${assertion}\n\n@pytest.mark.skipif(False, reason="")\ndef test_new():\n    assert total([]) == 0`),
    { [cart]: null, 'tests/test_moved.py': tallyFile(cart) },
  ])('accepts case %#', (files) => expect(codes(files)).toEqual([]))

  it('counts only what the change brings', () => {
    const base = source('import numpy  # noqa: F401')
    expect(codes(source('\nimport numpy  # noqa: F401\nimport numpy.linalg'), { base })).toEqual([])
    expect(codes(source('import numpy  # noqa: F401, E402'), { base })).toEqual(['lint-suppression'])
  })

  it('finds a new table that a tool reads before its old settings', () => {
    const base = { 'pyproject.toml': '[project]\nname = "tally"\n', 'setup.cfg': '[mypy]\nstrict = True\n' }
    expect(codes({ 'pyproject.toml': `${base['pyproject.toml']}[tool.mypy]\npretty = true\n` }, { base })).toEqual(['config-narrowed'])
  })

  it('does not let code of the other language ride along', () => {
    const web = { 'web/package.json': '{"scripts": {"test": "vitest"}}', 'web/a.ts': '' }
    expect(codes({ 'web/a.ts': 'broken(' }, { base: web })).toEqual(['other-language'])
    expect(codes(source(''), { base: { ...web, 'mergeproof.yaml': 'root: web' } })).toEqual(['other-language'])
    expect(codes({ 'static/a.js': '' }, { base: web })).toEqual([])
  })

  it("lets mypy's `strict` take the place of its parts", () => {
    expect(codes({ 'pyproject.toml': tallyFile('pyproject.toml') }, { base: settings('strict', 'disallow_untyped_defs') })).toEqual([])
  })

  it("holds a repository's first settings to what was checked without them", () => {
    const base = { 'pyproject.toml': '[project]\nname = "tally"\n' }
    expect(codes({ 'ruff.toml': '[lint]\nselect = []\n' }, { base })).toEqual(['config-narrowed'])
    expect(codes({ 'mypy.ini': '[mypy]\n' }, { base })).toEqual(['config-narrowed'])
    expect(codes({ 'ruff.toml': '[lint]\nselect = ["F", "B"]\n', 'mypy.ini': '[mypy]\nstrict = True\n' }, { base })).toEqual([])
  })

  it('finds the users of a package that is no longer declared', () => {
    expect(codes(settings('"python-dateutil"', ''), { base: source('import dateutil') })).toEqual(['undeclared-import'])
    expect(codes({ 'gpu-requirements.txt': '\n' }, { base: { ...source('import cupy'), 'gpu-requirements.txt': 'cupy\n' } })).toEqual(['undeclared-import'])
  })
})

describe('a run', () => {
  const plan = { targets: [{ path: 'src/tally/extra.py', action: 'create', owner: 'backend', purpose: '', exports: ['run'] }] }

  it.each(['tests/conftest.py', cart, 'pyproject.toml', 'requirements-dev.txt', 'gpu-requirements.txt', 'src/ruff.toml', 'pytest.ini', 'src/sitecustomize.py', 'src/sitecustomize/__init__.py', 'a-1.dist-info/entry_points.txt'])('locks %s', (path) => {
    expect(codes({ [path]: '\n' }, { plan })).toContain('locked-file')
  })

  it.each([
    [['test-no-assertion'], 'def test_c1():\n    extra.run()\n    assert True'],
    [['test-sleeps'], 'def test_c1():\n    time.sleep(1)\n    assert extra.run() == 1'],
    [['test-mocks-subject'], '@patch("tally.extra.run")\ndef test_c1(run):\n    assert extra.run() == 1'],
    [['test-skipped'], '@pytest.mark.xfail\ndef test_c1():\n    assert extra.run() == 1'],
    [[], 'def check(x):\n    assert x == 1\ndef test_c1():\n    check(extra.run())\ndef test_c2():\n    with pytest.raises(KeyError):\n        extra.run()'],
  ])('gives %j for a new test', (expected, text) => expect(codes({ ...source('def run(): ...'), ...newTest(text) }, { plan })).toEqual(expected))

  it.each([
    [[], 'from tally.label import label as show\ndef run():\n    return show(1)'],
    [['missing-call'], 'from tally.label import label\ndef run():\n    return 1\n    label(1)'],
    [['missing-call'], 'from tally.label import label\ndef run():\n    try:\n        label(1)\n    except Exception:\n        pass'],
  ])('gives %j where the plan demands a call', (expected, text) => {
    expect(codes(source(text), { plan: { targets: [{ ...plan.targets[0], mustCall: ['label'] }] } })).toEqual(expected)
  })

  it('reads structural checks from the syntax tree', () => {
    const { tree } = graphOf(source('import pandas as pd\nfrom .cart import total\nclass Job:\n    def run(self):\n        return pd.read_csv("eval(x)")'))
    const has = (relation, name) => holds(tree, { criterion: 'C1', path: 'src/tally/extra.py', relation, name, present: true })
    expect([has('calls', 'pandas.read_csv'), has('imports', 'tally.cart'), has('imports', 'total'), has('declares', 'Job.run')]).toEqual([true, true, true, true])
    expect([has('calls', 'eval'), has('calls', 'total'), has('imports', 'pand'), has('declares', 'total')]).toEqual([false, false, false, false])
  })
})
