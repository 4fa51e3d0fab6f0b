import { registerEndpoint } from '@nuxt/test-utils/runtime'
import { createPinia } from 'pinia'
import { describe, expect, it } from 'vitest'

registerEndpoint('/api/orgs/acme', () => ({ id: 1, slug: 'acme', name: 'Acme', role: 'editor' }))
registerEndpoint('/api/orgs/acme/members', () => [{ id: 3, name: 'Acme Viewer', email: 'viewer@acme.example', role: 'viewer' }])
registerEndpoint('/api/orgs/acme/members/3', {
  method: 'PATCH',
  handler: () => {
    throw createError({ status: 403, message: 'This needs the admin role' })
  },
})

describe('useOrganisationStore', () => {
  it('loads an organisation and works out what the role allows', async () => {
    const store = useOrganisationStore(createPinia())
    await store.load('acme')

    expect(store.current?.name).toBe('Acme')
    expect(store.canEdit).toBe(true)
    expect(store.isAdmin).toBe(false)
  })

  it('keeps a role when the server refuses the change', async () => {
    const store = useOrganisationStore(createPinia())
    await store.load('acme')

    await expect(store.changeRole(3, 'admin')).rejects.toMatchObject({ status: 403 })
    expect(store.members[0]?.role).toBe('viewer')
  })
})
