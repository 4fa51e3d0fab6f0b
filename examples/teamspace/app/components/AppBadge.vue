<script setup lang="ts">
const tones = {
  grey: 'bg-slate-100 text-slate-700',
  blue: 'bg-indigo-50 text-indigo-700',
  green: 'bg-emerald-50 text-emerald-700',
}

const { tone = 'grey' } = defineProps<{ tone?: keyof typeof tones }>()
</script>

<template>
  <span class="inline-block rounded-full px-2.5 py-0.5 text-xs font-medium whitespace-nowrap" :class="tones[tone]">
    <slot />
  </span>
</template>
