<script setup lang="ts">
const props = defineProps<{ name: string }>()

const tones = ['bg-sky-100 text-sky-800', 'bg-rose-100 text-rose-800', 'bg-violet-100 text-violet-800', 'bg-teal-100 text-teal-800', 'bg-amber-100 text-amber-800']
const tone = computed(() => tones[[...props.name].reduce((sum, letter) => sum + letter.charCodeAt(0), 0) % tones.length])
</script>

<template>
  <span aria-hidden="true" class="grid size-7 shrink-0 place-content-center rounded-full text-[11px] font-semibold" :class="tone">
    {{ initials(name) }}
  </span>
</template>
