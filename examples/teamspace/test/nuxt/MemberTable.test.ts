import { mountSuspended, registerEndpoint } from '@nuxt/test-utils/runtime'
import { enableAutoUnmount } from '@vue/test-utils'
import { afterEach, describe, expect, it, vi } from 'vitest'
import type { Role } from '#shared/schemas/member'
import MemberTable from '~/components/MemberTable.vue'

enableAutoUnmount(afterEach)
registerEndpoint('/api/orgs/acme/members/3', { method: 'PATCH', handler: () => ({ id: 3, role: 'editor' }) })

function mountAs(role: Role) {
  const organisation = useOrganisationStore()
  organisation.current = { id: 1, slug: 'acme', name: 'Acme', role }
  organisation.members = [{ id: 3, name: 'Acme Viewer', email: 'viewer@acme.example', role: 'viewer' }]
  return mountSuspended(MemberTable)
}

describe('MemberTable', () => {
  it('lets an admin change a role', async () => {
    const table = await mountAs('admin')
    await table.get('[aria-label="Role of Acme Viewer"]').setValue('editor')

    await vi.waitFor(() => expect(useOrganisationStore().members[0]?.role).toBe('editor'))
    expect(useToasts().toasts.value).toEqual([{ kind: 'success', message: 'Changed the role of Acme Viewer' }])
  })

  it('shows roles as text to an editor', async () => {
    const table = await mountAs('editor')

    expect(table.get('tbody td:last-child').text()).toBe('Viewer')
    expect(table.find('select').exists()).toBe(false)
  })
})
