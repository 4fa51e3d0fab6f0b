<script setup lang="ts">
import { type Member, roles, roleSchema } from '#shared/schemas/member'

const { user } = useUserSession()
const organisation = useOrganisationStore()
const toasts = useToasts()

async function changeRole(member: Member, event: Event) {
  const select = event.target as HTMLSelectElement
  try {
    await organisation.changeRole(member.id, roleSchema.parse(select.value))
    toasts.success(`Changed the role of ${member.name}`)
  }
  catch (error) {
    select.value = member.role
    toasts.error(errorMessage(error))
  }
}
</script>

<template>
  <div class="card overflow-x-auto">
    <table class="data-table" aria-label="Members">
      <thead>
        <tr>
          <th v-for="heading in ['Name', 'Email', 'Role']" :key="heading" scope="col">
            {{ heading }}
          </th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="member in organisation.members" :key="member.id" class="h-16">
          <td>
            <span class="flex items-center gap-3 font-medium">
              <UserAvatar :name="member.name" />
              {{ member.name }}
            </span>
          </td>
          <td class="text-slate-600">
            {{ member.email }}
          </td>
          <td>
            <select
              v-if="organisation.isAdmin && member.id !== user?.id"
              class="field"
              :aria-label="`Role of ${member.name}`"
              @change="changeRole(member, $event)"
            >
              <option v-for="role in roles" :key="role" :value="role" :selected="role === member.role">
                {{ roleLabels[role] }}
              </option>
            </select>
            <AppBadge v-else :tone="member.role === 'admin' ? 'blue' : 'grey'">
              {{ roleLabels[member.role] }}
            </AppBadge>
          </td>
        </tr>
      </tbody>
    </table>
  </div>
</template>
