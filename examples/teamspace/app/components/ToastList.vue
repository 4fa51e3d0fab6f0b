<script setup lang="ts">
const { toasts, dismiss } = useToasts()
</script>

<template>
  <div class="fixed right-4 bottom-4 z-10 grid gap-2">
    <div
      v-for="toast in toasts"
      :key="toast.message"
      class="flex items-center justify-between gap-4 rounded-lg px-4 py-3 text-white shadow-lg"
      :class="toast.kind === 'error' ? 'bg-red-700' : 'bg-slate-900'"
    >
      <p :role="toast.kind === 'error' ? 'alert' : 'status'">
        {{ toast.message }}
      </p>
      <button type="button" aria-label="Dismiss" class="cursor-pointer" @click="dismiss(toast.message)">
        ×
      </button>
    </div>
  </div>
</template>
