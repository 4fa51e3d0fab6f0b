<script setup lang="ts">
import { computed } from 'vue'
import { plural } from '../../src/core/format.ts'
import type { FileDiff, Note } from '../lib/diff.ts'
import Fold from '../parts/Fold.vue'
import DiffLines from './DiffLines.vue'
import NoteList from './NoteList.vue'

const props = defineProps<{ files: FileDiff[]; notes: Note[]; /** Opens only the files that have notes. */ brief?: boolean }>()

/** Larger files, and those after this many, start folded. */
const opened = { lines: 400, files: 30 }

const notesOf = ({ path }: FileDiff) => props.notes.filter((note) => note.path === path)
const elsewhere = computed(() => props.notes.filter(({ path }) => !props.files.some((file) => file.path === path)))
const startsOpen = (file: FileDiff, index: number) => file.added + file.removed <= opened.lines && (props.brief ? notesOf(file).length > 0 : index < opened.files)
</script>

<template>
  <div class="stack tight">
    <NoteList v-if="elsewhere.length > 0" :notes="elsewhere" with-places />
    <Fold v-for="(file, index) in files" :key="file.path" class="card" :open="startsOpen(file, index)">
      <template #summary>
        <code><strong>{{ file.path }}</strong></code>
        <span v-for="remark in file.remarks" :key="remark" class="tag">{{ remark }}</span>
        <span v-if="notesOf(file).length > 0" class="tag">{{ plural(notesOf(file).length, 'note') }}</span>
        <code class="counts"><span class="good inked">+{{ file.added }}</span> <span class="bad inked">−{{ file.removed }}</span></code>
      </template>
      <DiffLines :file="file" :notes="notesOf(file)" />
    </Fold>
  </div>
</template>

<style scoped>
.counts { margin-left: auto; white-space: nowrap; }
</style>
