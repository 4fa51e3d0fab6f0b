<script setup lang="ts">
import type { Book } from '~/types'

const id = Number(useRoute().params.id)
const { data: book } = await useFetch<Book>(`/api/books/${id}`)
if (!book.value) throw createError({ statusCode: 404, message: 'Book not found' })

const saved = useState<number[]>('reading-list', () => [])

function toggleSaved() {
  saved.value = saved.value.includes(id) ? saved.value.filter((other) => other !== id) : [...saved.value, id]
}
</script>

<template>
  <article v-if="book">
    <h1>{{ book.title }}</h1>
    <BookFacts :book="book" />
    <button @click="toggleSaved">{{ saved.includes(id) ? 'Remove from reading list' : 'Add to reading list' }}</button>
  </article>
</template>
