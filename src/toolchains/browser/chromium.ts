import { existsSync, realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import type { BoxSpec } from '../../sandbox/types.ts'

/** The headless shell comes first: a page costs it less. */
const names = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome-stable', 'google-chrome']
/** On macOS a browser is a bundle, which is not on PATH. */
const bundles = ['Chromium', 'Google Chrome'].flatMap((name) => ['/', homedir()].map((dir) => join(dir, 'Applications', `${name}.app/Contents/MacOS`, name)))
const isMac = process.platform === 'darwin'

/** Chromium draws parts of each window, even a hidden one, as web pages of their own. That costs twice as much as the window. */
const ownPages = ['WebUIOmniboxPopup', 'WebUIOmniboxAimPopup', 'WebUIOmniboxFullPopup', 'InitialWebUI', 'WebUIReloadButton', 'PreloadTopChromeWebUI', 'SpareRendererForSitePerProcess']
/** Only the last such switch counts, so ours repeats what Playwright turns off. */
const unwantedByPlaywright = [
  'AvoidUnnecessaryBeforeUnloadCheckSync DestroyProfileOnBrowserClose HttpsUpgrades HttpsFirstBalancedModeAutoEnable LensOverlay MediaRouter PaintHolding',
  'SuppressFullscreenFromUnfocusedView ThirdPartyStoragePartitioning AvoidCorsURLLoaderRestartOnRedirect OptimizationHints NetworkTimeServiceQuerying AimEnabled PreconnectToSearch',
].flatMap((line) => line.split(' '))

export const chromiumSwitches = ['--disable-gpu', `--disable-features=${[...unwantedByPlaywright, ...ownPages].join()}`]

/** The user's Chromium, and the mounts that a box needs to run it. */
export function findChromium(): { path: string; mounts: NonNullable<BoxSpec['mounts']> } {
  const { MERGEPROOF_CHROMIUM: chosen, PATH = '' } = process.env
  const found = (chosen ? [chosen] : [...(isMac ? bundles : []), ...names.flatMap((name) => PATH.split(delimiter).map((dir) => join(dir, name)))]).find((path) => existsSync(path))
  if (!found && chosen) throw new Error(`MERGEPROOF_CHROMIUM names ${chosen}, which does not exist.`)
  if (!found) throw new Error(`There is no Chromium on PATH. Install it (\`${isMac ? 'brew install --cask google-chrome' : 'apt-get install chromium'}\`), or set MERGEPROOF_CHROMIUM to its path.`)
  const path = realpathSync(found)
  const home = /^.*?\.app(?=\/Contents\/)/.exec(path)?.[0] ?? dirname(path)
  // Every box has /usr.
  return { path, mounts: path.startsWith('/usr/') ? [] : [{ host: home, guest: home }] }
}
