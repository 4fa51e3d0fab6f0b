// The library's front door starts network proxies and keeps one policy for the whole process. A box needs neither, so its version is pinned.
import { wrapCommandWithSandboxLinux } from '@anthropic-ai/sandbox-runtime/dist/sandbox/linux-sandbox-utils.js'
import { wrapCommandWithSandboxMacOS } from '@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js'
import { quote } from '@anthropic-ai/sandbox-runtime/dist/utils/shell-quote.js'
import { basename, dirname } from 'node:path'
import { findBwrap } from '../bubblewrap/host.ts'
import type { Layout } from './layout.ts'

const devices = ['/dev/null', '/dev/stdout', '/dev/stderr', '/dev/fd', '/dev/dtracehelper']

/** Chromium's processes find one another through Mach services, which the library has no setting to register. */
const chromiumRules = String.raw`(allow mach-register (global-name-prefix "org.chromium.") (global-name-prefix "com.google.Chrome.") (global-name-prefix "com.google.chrome."))
(allow mach-lookup (global-name-regex #"\.MachPortRendezvousServer\.[0-9]+$") (global-name-prefix "org.chromium.crashpad."))`
/** `(deny default)` leaves this open, and through it `KERN_PROCARGS2` gives the variables of any of the user's processes, Mergeproof's keys among them. */
const processRules = `(deny process-info-pidinfo)
(allow process-info-pidinfo (target self))
(allow process-info-pidinfo (target same-sandbox))`
/** Whoever can read the user's terminals can take what is typed there. */
const terminals = '/dev/ttys*'
const nextSection = '\n; POSIX IPC - shared memory\n'

function policyOf({ agent, network, hidden, readable, writable, locked }: Layout, patterns: Partial<Record<'hidden' | 'locked', string[]>> = {}) {
  return {
    command: `exec ${quote(agent)}`,
    binShell: '/bin/sh',
    needsNetworkRestriction: !network,
    readConfig: { denyOnly: patterns.hidden ?? [], literalDenyOnly: hidden, literalAllowWithinDeny: [...readable, ...writable] },
    writeConfig: { allowOnly: [], literalAllowOnly: writable, denyWithinAllow: patterns.locked ?? [], literalDenyWithinAllow: locked },
  }
}

/** A pattern that names a link itself: the library follows only plain paths. */
const patternFor = (link: string) => link.replace(/[*?[\]]|\W$/gu, '?').replace(/\w$/, '[$&]')

/** The shell command that starts the agent under Seatbelt. */
export function confineOnMac(layout: Layout): string {
  // One pattern stands for a thousand packages, and forbids new ones too.
  const modules = layout.opened.filter((path) => basename(path) === 'node_modules' && !/[*?[\]]/.test(path))
  const isLeft = (path: string) => !modules.includes(dirname(path)) || !/^[\w@]/.test(basename(path))
  const locked = layout.locked.filter(isLeft)
  const patterns = [...modules.map((path) => `${path}/[A-Za-z0-9_@]*`), ...Object.keys(layout.links).filter(isLeft).map(patternFor)]
  const command = wrapCommandWithSandboxMacOS({
    ...policyOf({ ...layout, locked, readable: [layout.folder, ...layout.readable], writable: [...layout.writable, ...devices] }, { hidden: [terminals], locked: patterns }),
    allowLocalBinding: true,
    allowUnixSockets: [layout.folder],
    allowMachLookup: ['com.apple.FSEvents', ...(layout.network ? ['com.apple.SystemConfiguration.configd', 'com.apple.SystemConfiguration.DNSConfiguration'] : [])],
    // For TLS certificates.
    enableWeakerNetworkIsolation: layout.network,
  })
  if (!command.includes(nextSection)) throw new Error("The sandbox library's profile is not as expected.")
  return command.replace(nextSection, () => `\n${processRules}\n${chromiumRules}\n${nextSection}`)
}

/** The same through the library's Linux mode. There, hidden folders hide their sockets, and the working folder holds nothing to search for. */
export const confineOnLinux = (layout: Layout): Promise<string> =>
  wrapCommandWithSandboxLinux({ ...policyOf(layout), bwrapPath: findBwrap(), allowAllUnixSockets: true, ripgrepConfig: { command: 'true' } })
