<script setup lang="ts">
const search = ref('')
const { data: books } = await useFetch('/api/books', { query: { q: search }, default: () => [] })

const pageSize = 5
const page = ref(1)
const pageCount = computed(() => Math.max(1, Math.ceil(books.value.length / pageSize)))
const shown = computed(() => books.value.slice((page.value - 1) * pageSize, page.value * pageSize))
watch(pageCount, (count) => {
  page.value = Math.min(page.value, count)
})

const saved = useState<number[]>('reading-list', () => [])

function toggleSaved(id: number) {
  saved.value = saved.value.includes(id) ? saved.value.filter((other) => other !== id) : [...saved.value, id]
}
</script>

<template>
  <div>
    <h1>Books</h1>
    <p>{{ countOf(saved.length, 'book') }} on your reading list</p>
    <input v-model="search" type="search" aria-label="Search">
    <table aria-label="Books">
      <thead>
        <tr>
          <th>Title</th>
          <th>Author</th>
          <th>Year</th>
          <th>Reading list</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="book in shown" :key="book.id">
          <td><NuxtLink :to="`/books/${book.id}`">{{ book.title }}</NuxtLink></td>
          <td>{{ book.author }}</td>
          <td>{{ book.year }}</td>
          <td>
            <input type="checkbox" :aria-label="`Save ${book.title}`" :checked="saved.includes(book.id)" @change="toggleSaved(book.id)">
          </td>
        </tr>
      </tbody>
    </table>
    <button :disabled="page === 1" @click="page--">Previous</button>
    <span>Page {{ page }} of {{ pageCount }}</span>
    <button :disabled="page === pageCount" @click="page++">Next</button>
  </div>
</template>
