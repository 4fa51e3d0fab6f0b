<script setup lang="ts">
import type { Book } from '~/types'

const props = defineProps<{ book: Book }>()

const facts = computed(() => ({
  Author: props.book.author,
  Published: props.book.year,
  Series: `${props.book.series!.name}, book ${props.book.series!.number}`,
}))
</script>

<template>
  <dl>
    <div v-for="(value, label) in facts" :key="label">
      <dt>{{ label }}</dt>
      <dd>{{ value }}</dd>
    </div>
  </dl>
</template>
