export default defineEventHandler((event) => requireBook(event))
