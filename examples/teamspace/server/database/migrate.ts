import { migrate } from 'drizzle-orm/libsql/migrator'
import { openDatabase } from './client'

await migrate(openDatabase(), { migrationsFolder: 'server/database/migrations' })
