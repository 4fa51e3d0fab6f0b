/** Loads the organisation that the URL names. Every page under /orgs/[slug] uses it. */
export default defineNuxtRouteMiddleware(async (to) => {
  const organisation = useOrganisationStore()
  const slug = String(to.params.slug)
  // During hydration, the server has already loaded it or shown the error.
  if (organisation.slug === slug || useNuxtApp().isHydrating) return

  try {
    await organisation.load(slug)
  }
  catch (error) {
    return abortNavigation(pageError(error))
  }
})
