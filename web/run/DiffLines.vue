<script setup lang="ts">
import { computed, ref } from 'vue'
import { formatCount } from '../../src/core/format.ts'
import { type FileDiff, type Note, rowsOf } from '../lib/diff.ts'
import NoteList from './NoteList.vue'

const props = defineProps<{ file: FileDiff; notes: Note[] }>()
const batch = 2000
const shown = ref(batch)
const rows = computed(() => props.file.hunks.flatMap((hunk, number) => rowsOf(props.file.path, hunk).map((row, index) => ({ ...row, followsGap: number > 0 && index === 0 }))))
const byLine = computed(() => Map.groupBy(props.notes, ({ line }) => (rows.value.slice(0, shown.value).some(({ after }) => after === line) ? line : 'unplaced')))
</script>

<template>
  <div class="lines">
    <NoteList v-if="byLine.has('unplaced')" class="notes" :notes="byLine.get('unplaced')!" with-places />
    <template v-for="({ sign, before, after, tokens, followsGap }, index) in rows.slice(0, shown)" :key="index">
      <div v-if="followsGap" class="gap muted" aria-hidden="true">⋯</div>
      <div class="line" :class="{ good: sign === '+', bad: sign === '-' }">
        <span class="at wide-only" aria-hidden="true">{{ before }}</span>
        <span class="at">{{ after }}</span>
        <span class="sign">{{ sign }}</span>
        <code><span v-for="({ text, kind }, at) in tokens" :key="at" :data-kind="kind">{{ text }}</span></code>
      </div>
      <NoteList v-if="after && byLine.has(after)" class="notes" :notes="byLine.get(after)!" />
    </template>
    <p v-if="rows.length > shown" class="notes"><button class="button" @click="shown += batch">Show more ({{ formatCount(rows.length - shown) }} lines left)</button></p>
    <p v-if="rows.length === 0" class="notes muted">No lines of text changed.</p>
  </div>
</template>

<style scoped>
.lines { border-top: 1px solid var(--line); }
.line { display: flex; font: 12.5px/1.55 var(--mono); }
.line:is(.good, .bad) { background: color-mix(in srgb, var(--wash) 75%, var(--surface)); }
.at, .sign { flex: none; color: var(--muted); user-select: none; white-space: pre; }
.at { width: 5ch; text-align: right; }
.sign { width: 4ch; text-align: center; }
.line code { min-width: 0; padding-right: 12px; white-space: pre-wrap; }
.gap { padding-left: 4ch; background: var(--sunken); }
.notes { padding: 8px 12px; }
[data-kind='keyword'], [data-kind='literal'], [data-kind='selector-tag'] { color: light-dark(#8a2bb8, #d9a6ff); }
[data-kind='string'], [data-kind='regexp'] { color: light-dark(#0a5a8a, #8fd0ff); }
[data-kind='number'], [data-kind='built_in'], [data-kind='type'] { color: light-dark(#944400, #ffb877); }
[data-kind='title'], [data-kind='name'], [data-kind='selector-class'] { color: light-dark(#3a3fc4, #aeb8ff); }
[data-kind='attr'], [data-kind='attribute'] { color: light-dark(#09635d, #74dccf); }
[data-kind='comment'] { color: var(--muted); font-style: italic; }
</style>
