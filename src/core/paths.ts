/** What a path is for, judged by its name alone. Settings match in any case, since macOS would read `Package.json` as `package.json`. */

const testFile = /\.(test|spec|cy)(-d)?\.[cm]?[jt]sx?$|(^|\/)__tests__\/.*\.[cm]?[jt]sx?$/
const testSupport = /(^|\/)(__tests__|__mocks__|__snapshots__|__fixtures__|e2e|cypress|playwright)\/|(^|\/)tests?\/|\.snap$|(^|\/)(setup[-.]?tests?|(vitest|jest|tests?)[-.]setup)\.[cm]?[jt]s$/i
const routeFolder = /(^|\/)(pages|components|server\/(api|routes))\/(.*\/)?(tests?|e2e)\//
const manifest = /(^|\/)(package\.json|package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|pnpm-workspace\.yaml|yarn\.lock|bun\.lockb?|bunfig\.toml|\.npmrc|\.yarnrc(\.yml)?|\.pnpmfile\.[cm]js)$/i
const checkerConfig =
  /(^|\/)((eslint|oxlint|vitest|jest|playwright|cypress|prettier)\.([\w-]+\.)*(config|workspace|projects)\.[\w.]+|\.(eslint|oxlint|prettier|oxfmt)(rc|ignore)[\w.]*|biome\.jsonc?|[tj]sconfig[\w.-]*\.json|\.semgrep[\w.]*(\/.*)?|mergeproof\.ya?ml|\.gitlab-ci\.yml|\.git(attributes|modules))$|(^|\/)\.(github\/(workflows|actions)|circleci|husky|githooks|ci)\//i
const pythonTest = /(^|\/)(test_[^/]*|[^/]*_test|tests)\.py$/
const pythonTestSupport = /(^|\/)conftest\.py$/i
const requirementsFile = /(^|\/)(([\w.-]+[-_.])?requirements([-_.][\w.-]+)?|requirements\/[\w.-]+)\.(txt|in)$/i
/** The names that only pip's files have. `product-requirements.txt` may be prose, unless the repository is Python's. */
const pipWord = '(all|base|build|checks?|ci|common|dev(elop(ment)?)?|docs?|extras?|lint(ing)?|local|lock|main|mypy|optional|prod(uction)?|qa|test(s|ing)?|typ(es?|ing|echeck))'
const pipFile = new RegExp(String.raw`(^|/)(${pipWord}[-_.])*requirements([-_./]${pipWord})*\.txt$|\.in$`, 'i')
const pythonManifest = /(^|\/)(pyproject\.toml|setup\.(py|cfg)|(uv|poetry|pdm|Pipfile)\.lock|pylock\.toml|Pipfile|uv\.toml|constraints\.txt|\.python-version)$/i
const pythonCheckerConfig = /(^|\/)(\.?(ruff|pytest)\.toml|\.?(mypy|pytest)\.ini|tox\.(ini|toml)|noxfile\.py|\.coveragerc|\.flake8|\.pre-commit-config\.yaml|(site|user)customize(\.py|\/.*)|[^/]+\.(dist|egg)-info\/entry_points\.txt|\.venv\/.*)$/i

export const isPython = (path: string): boolean => /\.pyi?$/.test(path)

export const isRequirementsFile = (path: string): boolean => requirementsFile.test(path)

export const isTestFile = (path: string): boolean => testFile.test(path) || pythonTest.test(path)

/** Tests and everything that serves them: helpers, mocks, fixtures, snapshots. */
export const isTestCode = (path: string): boolean => isTestFile(path) || pythonTestSupport.test(path) || (testSupport.test(path) && !routeFolder.test(path))

export const isManifest = (path: string): boolean => manifest.test(path) || pythonManifest.test(path) || (isRequirementsFile(path) && pipFile.test(path))

/** Lint, type, test and CI configuration: what decides how a change is judged. */
export const isCheckerConfig = (path: string): boolean => checkerConfig.test(path) || pythonCheckerConfig.test(path)

/** What no implementer may write, and what the kernel keeps read-only in the sandbox. */
export const isLocked = (path: string): boolean => isTestCode(path) || isManifest(path) || isCheckerConfig(path)

/** Files whose content never goes to a model, even when tracked. */
export const isSecretFile = (path: string): boolean =>
  /(^|\/)(\.env(\..*)?|\.npmrc|\.netrc|\.pypirc|\.dev\.vars|id_(rsa|ecdsa|ed25519)|.*\.(pem|key|p12|pfx|keystore))$/.test(path)

export const isMigration = (path: string): boolean => /(^|\/)(migrations|drizzle)\/.*\.(sql|json)$/.test(path)
