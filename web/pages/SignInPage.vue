<script setup lang="ts">
import { ref } from 'vue'
import { refusal, signIn } from '../lib/api.ts'
import { useTitle } from '../lib/use.ts'
import Failure from '../parts/Failure.vue'

const given = ref('')
useTitle(() => 'Sign in')
</script>

<template>
  <form class="card stack" @submit.prevent="signIn(given)">
    <h1>Sign in</h1>
    <p class="muted">For a team's service, give its <code>MERGEPROOF_TOKEN</code>. For your own runs, open the address that <code>mergeproof ui</code> prints.</p>
    <Failure :message="refusal.includes('MERGEPROOF_TOKEN') ? refusal : refusal && 'The server does not accept that token.'" />
    <label class="field"><span>Token</span><input v-model="given" type="password" autocomplete="current-password" pattern="[ -~]+" required></label>
    <button class="button primary">Sign in</button>
  </form>
</template>

<style scoped>
form { max-width: 420px; margin: 8vh auto; padding: 28px; }
</style>
