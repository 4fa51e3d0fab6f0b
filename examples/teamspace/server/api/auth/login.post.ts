import { eq } from 'drizzle-orm'
import { loginSchema } from '#shared/schemas/auth'
import { users } from '~~/server/database/schema'

export default defineEventHandler(async (event) => {
  const { email, password } = await readInput(event, loginSchema)
  const account = await useDb().select().from(users).where(eq(users.email, email)).get()

  // An unknown address is hashed too, so that it takes as long as a wrong password.
  const matches = await passwordMatches(password, account?.passwordHash ?? '')
  if (!account || !matches) throw createError({ status: 401, message: 'Wrong email or password' })

  const user = { id: account.id, name: account.name, email: account.email }
  await replaceUserSession(event, { user })
  return user
})
