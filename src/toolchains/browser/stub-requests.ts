import { HttpRequestInterceptor } from '@mswjs/interceptors/http'
import type { Upstream } from './types.ts'
import { findUpstream, withoutQuery } from './upstreams.ts'

/** Answers this process's outgoing HTTP requests. The rest go on to the box's missing network, and fail as they would anywhere. */
export function stubRequests(upstreams: readonly Upstream[], onUnanswered?: (request: string) => void): void {
  const interceptor = new HttpRequestInterceptor()
  interceptor.apply()
  interceptor.on('request', ({ request: { method, url }, controller }) => {
    const upstream = findUpstream(upstreams, method, url)
    if (upstream) {
      const { status, json } = upstream
      controller.respondWith([204, 205, 304].includes(status) ? new Response(null, { status }) : Response.json(json, { status }))
    } else if (new URL(url).port !== process.env.PORT) onUnanswered?.(`${method} ${withoutQuery(url)}`)
  })
}
