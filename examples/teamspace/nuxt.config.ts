import tailwindcss from '@tailwindcss/vite'

export default defineNuxtConfig({
  modules: ['@nuxt/eslint', '@pinia/nuxt', 'nuxt-auth-utils'],
  devtools: { enabled: false },
  app: {
    head: {
      htmlAttrs: { lang: 'en' },
      link: [{ rel: 'icon', type: 'image/svg+xml', href: '/favicon.svg' }],
    },
  },
  css: ['~/assets/css/main.css'],
  runtimeConfig: {
    session: { maxAge: 60 * 60 * 24 * 7, cookie: { secure: true } },
  },
  compatibilityDate: '2026-01-01',
  vite: { plugins: [tailwindcss()] },
  telemetry: false,
  eslint: { config: { stylistic: true } },
})
