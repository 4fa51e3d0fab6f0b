<script setup lang="ts">
definePageMeta({ middleware: 'organisation' })
</script>

<template>
  <div>
    <PageHeader title="Members" description="Everyone in this organisation, and their roles." />
    <MemberTable />
  </div>
</template>
