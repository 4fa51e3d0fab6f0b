<template>
  <nav aria-label="Main">
    <NuxtLink to="/">Books</NuxtLink> ·
    <NuxtLink to="/loans">Loans</NuxtLink>
  </nav>
  <main>
    <NuxtPage />
  </main>
</template>
