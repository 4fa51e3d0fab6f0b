import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto'
import { promisify } from 'node:util'

const derive = promisify<string, string, number, Buffer>(scrypt)

// The helpers of nuxt-auth-utils need a running server, and the seed script has none.
export async function digestPassword(password: string, salt = randomBytes(16).toString('hex')): Promise<string> {
  return `${salt}:${(await derive(password, salt, 32)).toString('hex')}`
}

export async function passwordMatches(password: string, stored: string): Promise<boolean> {
  const digest = await digestPassword(password, stored.split(':')[0])
  return digest.length === stored.length && timingSafeEqual(Buffer.from(digest), Buffer.from(stored))
}
