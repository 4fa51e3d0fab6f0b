/** `v-focus` moves the focus to an element when it appears. */
export default defineNuxtPlugin((nuxtApp) => {
  nuxtApp.vueApp.directive<HTMLElement>('focus', {
    mounted: element => element.focus(),
    getSSRProps: () => ({}),
  })
})
