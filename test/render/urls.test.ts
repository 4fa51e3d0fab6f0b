import { expect, it } from 'vitest'
import { UrlBook } from '../../src/gates/render/urls.ts'

const route = (pattern) => ({ pattern, path: `${pattern}.vue` })
const pages = ['/orgs/:slug', '/orgs/:slug/projects/:id', '/users/:id', '/:lang?/about'].map(route)

it.each([
  ['/orgs/:slug', '/orgs/acme?tab=1'],
  ['/orgs/:slug/billing', '/orgs/acme/billing'],
  ['/api/orgs/:slug/projects/:id', '/api/orgs/acme/projects/7'],
  ['/:lang?/about', '/about'],
  ['/users/:id', undefined],
])('finds a URL for %s only from parameters that mean the same', (pattern, url) => {
  expect(new UrlBook(pages, ['/orgs/acme?tab=1', '/orgs/acme/projects/7']).urlFor(route(pattern))).toBe(url)
})
