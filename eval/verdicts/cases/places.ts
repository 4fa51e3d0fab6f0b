import { createHash } from 'node:crypto'

export const home = 'app/pages/index.vue'
export const login = 'app/pages/login.vue'
export const projectsPage = 'app/pages/orgs/[slug]/index.vue'
export const projectPage = 'app/pages/orgs/[slug]/projects/[projectId].vue'
export const membersPage = 'app/pages/orgs/[slug]/members.vue'
export const settingsPage = 'app/pages/orgs/[slug]/settings/index.vue'
export const layout = 'app/layouts/default.vue'
export const avatar = 'app/components/UserAvatar.vue'
export const badge = 'app/components/AppBadge.vue'
export const card = 'app/components/ProjectCard.vue'
export const header = 'app/components/PageHeader.vue'
export const memberTable = 'app/components/MemberTable.vue'
export const toastList = 'app/components/ToastList.vue'
export const format = 'app/utils/format.ts'
export const store = 'app/stores/organisation.ts'
export const api = 'server/api/orgs/[slug]'
export const formatTest = 'test/unit/format.test.ts'
export const schemaTest = 'test/unit/schemas.test.ts'

/** Made here, so that no file of this project holds text in the shape of a key. */
export const randomText = createHash('sha256').update('teamspace').digest('hex').slice(0, 36)
