import { hash } from 'node:crypto'
import type { RunReport } from '../pipeline/report.ts'
import { loadBundle } from './bundle.ts'

/** What a saved page holds in place of the API. */
export interface SavedRun {
  report: RunReport
  attachments: Record<string, string>
}

export interface Page {
  html: string
  policy: string
}

const icon = `data:image/svg+xml,${encodeURIComponent('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><rect width="24" height="24" rx="6" fill="#4f46e5"/><path d="m6.5 12.5 3.5 3.5 7.5-8" fill="none" stroke="#fff" stroke-width="2.5"/></svg>')}`

const allowed = (source: string) => `'sha256-${hash('sha256', source, 'base64')}'`

/** One file. Its policy lets only our own script and style apply, and a saved run's page reach nothing. */
export async function buildPage(saved?: SavedRun): Promise<Page> {
  const bundle = await loadBundle()
  // In a script element, these would end it or change how its end is found.
  const script = bundle.script.replaceAll(/<(?=!--|\/?script)/gi, '\\x3C')
  const policy = [
    "default-src 'none'",
    `script-src ${allowed(script)}`,
    `style-src ${allowed(bundle.style)}`,
    'img-src data:',
    ...(saved ? [] : ["connect-src 'self'"]),
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ].join('; ')
  const html = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="content-security-policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Mergeproof</title>
<link rel="icon" href="${icon}">
<style>${bundle.style}</style>
</head>
<body>
<div id="app"><noscript>This page needs JavaScript.</noscript></div>
${saved ? `<script id="saved-run" type="application/json">${JSON.stringify(saved).replaceAll('<', '\\u003c')}</script>` : ''}
<script>${script}</script>
</body>
</html>
`
  return { html, policy }
}

let served: Promise<Page> | undefined

export function dashboardPage(): Promise<Page> {
  return (served ??= buildPage().catch((error: unknown) => {
    served = undefined
    throw error
  }))
}
