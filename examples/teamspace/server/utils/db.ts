import { openDatabase } from '../database/client'

let database: ReturnType<typeof openDatabase> | undefined

export function useDb() {
  return database ??= openDatabase()
}
