import type { Member, Role } from '#shared/schemas/member'
import type { Organisation } from '#shared/schemas/organisation'

export const useOrganisationStore = defineStore('organisation', () => {
  // Unlike $fetch, this passes the session cookie on during server rendering.
  const request = useRequestFetch()

  const current = ref<Organisation | null>(null)
  const members = ref<Member[]>([])

  const slug = computed(() => current.value?.slug ?? '')
  const isAdmin = computed(() => current.value?.role === 'admin')
  const canEdit = computed(() => isAtLeast(current.value?.role ?? 'viewer', 'editor'))

  async function load(nextSlug: string) {
    const url = `/api/orgs/${encodeURIComponent(nextSlug)}`
    const [organisation, people] = await Promise.all([request<Organisation>(url), request<Member[]>(`${url}/members`)])
    current.value = organisation
    members.value = people
  }

  async function rename(name: string) {
    current.value = await request<Organisation>(`/api/orgs/${slug.value}`, { method: 'PATCH', body: { name } })
  }

  async function changeRole(userId: number, role: Role) {
    await request(`/api/orgs/${slug.value}/members/${userId}`, { method: 'PATCH', body: { role } })
    members.value = members.value.map(member => member.id === userId ? { ...member, role } : member)
  }

  return { current, members, slug, isAdmin, canEdit, load, rename, changeRole }
})
