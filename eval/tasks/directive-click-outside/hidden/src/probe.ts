import { h, render, withDirectives } from 'vue'
import { vClickOutside } from './directives/clickOutside'

const host = document.body.appendChild(document.createElement('div'))
const probe = {
  calls: 0,
  mount: () => render(h({ render: () => withDirectives(h('p', 'Probe'), [[vClickOutside, () => probe.calls++]]) }), host),
  unmount: () => render(null, host),
}
Object.assign(window, { probe })
