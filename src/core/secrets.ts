export interface Secret {
  start: number
  end: number
  kind: string
}

/** Each starts only at the start of a word, which keeps the search linear. Without upper bounds, a huge word overflows the stack. */
const tokenShapes = Object.entries({
  'anthropic-key': /sk-ant-[a-z]+\d\d-[\w-]{32,16000}/,
  'openai-key': /sk-(?:(?:proj|svcacct|admin)-[\w-]{40,16000}|(?:or-v1-)?[A-Za-z0-9]{32,16000})/,
  'google-key': /AIza[\w-]{35}|GOCSPX-[\w-]{28}/,
  'aws-key': /(?:AKIA|ASIA)[A-Z0-9]{16}\b/,
  'github-token': /gh[pousr]_[A-Za-z0-9]{36,16000}|github_pat_\w{60,16000}/,
  'gitlab-token': /gl(?:pat|dt|rt|ptt)-[\w-]{20,16000}/,
  'npm-token': /npm_[A-Za-z0-9]{36,16000}/,
  'slack-token': /(?:xox[abeprs]|xapp)-\d[A-Za-z0-9-]{20,16000}|hooks\.slack\.com\/services\/T\w{8,12}\/B\w{8,12}\/\w{24}/,
  'stripe-key': /[rs]k_(?:live|test)_[A-Za-z0-9]{24,16000}|whsec_[A-Za-z0-9]{32,16000}/,
  'sendgrid-key': /SG\.[\w-]{22}\.[\w-]{43}/,
  'linear-key': /lin_api_[A-Za-z0-9]{40}/,
  'sentry-token': /sntry[su]_[\w+/=]{60,16000}/,
  'atlassian-token': /ATATT3[\w=-]{100,16000}/,
  'hugging-face-token': /hf_[A-Za-z0-9]{34,16000}/,
  'jwt': /eyJ[\w-]{10,16000}\.eyJ[\w-]{10,16000}\.[\w-]{20,16000}/,
}).map(([kind, shape]) => ({ kind, pattern: new RegExp(String.raw`(?:(?<![\w-])|(?<=\\[nrt]|^-|\x1b\[\d{1,2}m))(?:${shape.source})`, 'gm') }))

/** A header with key material soon after it. The body runs to the footer, or as far as it looks like a key in a log that was cut short. */
const privateKey = /(?<=-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----)(?=[^]{0,200}?[A-Za-z0-9+/]{40})(?:(?:(?!-----)[^]){40,16000}(?=-----END)|[\w\s+/=\\]{40,16000})/g
const urlPassword = /:\/\/[^\s/:@'"`]{0,256}:([^\s/@'"`]{1,256})@([\w.-]*)/dg

const placeholder = /example|x{8}|0{12}/i
const dummyPassword = /[${}<>[\]*]|^%s$|^(?:(?:my|your|test)[_-]?)?(?:pass(?:wo?r?d)?|pwd|secret|token|test|postgres|root|admin|guest|changeme|x+)\d*$/i
/** This machine, a container's name, or a domain reserved for examples. */
const dummyHost = /^(?:[\w-]+|127\.0\.0\.1|0\.0\.0\.0)$|(?:^|\.)(?:example(?:\.com|\.org|\.net)?|test|invalid|localhost)$/

const secretName = /(?:^|_)(?:(?:API)?KEY|TOKEN|SECRET|PASS(?:WORD|WD|PHRASE)?|CREDENTIALS?|AUTH(?:TOKEN)?|PAT|DSN)(?:_|$)|PASSWORD$/i
const aboutASecret = /_(?:FILE|PATH|DIR|SOCK|URL|ORIGIN|HOST|NAME|TYPE|ID)$|^GIT_CONFIG_KEY_|(?:^|_)PUBLIC_/i
/** Short values and plain words would match ordinary code. */
const ordinaryValue = /^(?:.{0,7}|[a-z]{0,15}|\d{0,11})$/

function* tokens(text: string): Generator<Secret> {
  for (const { kind, pattern } of tokenShapes) {
    for (const { 0: token, index } of text.matchAll(pattern)) {
      if (!placeholder.test(token)) yield { start: index, end: index + token.length, kind }
    }
  }
}

function* privateKeys(text: string): Generator<Secret> {
  if (!text.includes('PRIVATE KEY')) return
  for (const { 0: body, index } of text.matchAll(privateKey)) {
    if (body.trim()) yield { start: index + body.length - body.trimStart().length, end: index + body.trimEnd().length, kind: 'private-key' }
  }
}

function* urlPasswords(text: string): Generator<Secret> {
  for (const { 1: password = '', 2: host = '', indices } of text.matchAll(urlPassword)) {
    const span = indices?.[1]
    if (span && !dummyPassword.test(password) && !dummyHost.test(host)) yield { start: span[0], end: span[1], kind: 'url-password' }
  }
}

function* variables(text: string): Generator<Secret> {
  for (const name of Object.keys(process.env).filter((each) => secretName.test(each) && !aboutASecret.test(each))) {
    const value = process.env[name]?.trim() ?? ''
    if (ordinaryValue.test(value)) continue
    for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + value.length)) {
      yield { start, end: start + value.length, kind: 'variable' }
    }
  }
}

/** The secrets in a text, in order and without overlaps. A name such as `password` is never enough: models must be able to quote code. */
export function findSecrets(text: string): Secret[] {
  const found = [tokens, privateKeys, urlPasswords, variables].flatMap((find) => [...find(text)]).sort((a, b) => a.start - b.start)
  const merged: Secret[] = []
  for (const secret of found) {
    const last = merged.at(-1)
    if (last && secret.start < last.end) last.end = Math.max(last.end, secret.end)
    else merged.push(secret)
  }
  return merged
}
