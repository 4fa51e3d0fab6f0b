<script setup lang="ts">
import { computed } from 'vue'
import { percent } from '../lib/words.ts'

export interface Bar {
  name: string
  /** One for each series. */
  values: number[]
  text: string
}

const props = defineProps<{ bars: Bar[]; series?: { name: string; look: string }[]; /** Each bar fills the width. */ shares?: boolean }>()
const sum = ({ values }: Bar) => values.reduce((total, value) => total + value, 0)
const longest = computed(() => Math.max(...props.bars.map(sum)))
const describe = ({ values, text }: Bar) => props.series?.map(({ name }, index) => `${name}: ${values[index]}`).join(', ') ?? text
</script>

<template>
  <div class="stack padded">
    <ul class="bars">
      <li v-for="bar in bars" :key="bar.name">
        <span>{{ bar.name }}</span>
        <span class="track" role="img" :aria-label="describe(bar)" :title="describe(bar)">
          <i v-for="(value, index) in bar.values" :key="index" :class="series?.[index]?.look ?? 'live'" :style="{ width: percent(value, shares ? sum(bar) : longest) }" />
        </span>
        <span class="number">{{ bar.text }}</span>
      </li>
    </ul>
    <ul v-if="series" class="row legend muted small">
      <li v-for="{ name, look } in series" :key="name"><i :class="look" /> {{ name }}</li>
    </ul>
  </div>
</template>

<style scoped>
.bars { display: grid; grid-template-columns: 80px minmax(0, 1fr) auto; gap: 10px 12px; }
.bars li { display: grid; grid-column: 1 / -1; grid-template-columns: subgrid; align-items: center; }
.track { display: flex; height: 16px; border-radius: 4px; background: var(--sunken); overflow: clip; }
i { background: var(--fill); }
i.faint { opacity: 0.5; }
.legend { gap: 4px 16px; }
.legend i { display: inline-block; width: 10px; height: 10px; border-radius: 3px; }
</style>
