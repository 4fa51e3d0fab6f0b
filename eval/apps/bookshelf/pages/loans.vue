<script setup lang="ts">
const { data: loans } = await useFetch('/api/loans', { default: () => [] })
</script>

<template>
  <div>
    <h1>Loans</h1>
    <table aria-label="Loans">
      <thead>
        <tr>
          <th>Book</th>
          <th>Borrower</th>
          <th>Due</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="loan in loans" :key="loan.id">
          <td>{{ loan.title }}</td>
          <td>{{ loan.borrower }}</td>
          <td>{{ loan.dueOn }}</td>
        </tr>
      </tbody>
    </table>
  </div>
</template>
