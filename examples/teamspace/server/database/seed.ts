import type { TaskPriority, TaskStatus } from '../../shared/schemas/task'
import { digestPassword } from '../utils/password'
import { openDatabase } from './client'
import { members, organisations, projects, tasks, users } from './schema'

type TaskRow = [title: string, status: TaskStatus, priority: TaskPriority, assigneeId: number | null, dueOn: string | null]

const db = openDatabase()
const passwordHash = await digestPassword('teamspace')

function addTasks(organisationId: number, projectId: number, rows: TaskRow[]) {
  return db.insert(tasks).values(rows.map(([title, status, priority, assigneeId, dueOn]) => (
    { organisationId, projectId, title, status, priority, assigneeId, dueOn }
  )))
}

await db.insert(organisations).values([
  { id: 1, slug: 'acme', name: 'Acme' },
  { id: 2, slug: 'globex', name: 'Globex' },
])

await db.insert(users).values([
  { id: 1, email: 'admin@acme.example', name: 'Acme Admin', passwordHash },
  { id: 2, email: 'editor@acme.example', name: 'Acme Editor', passwordHash },
  { id: 3, email: 'viewer@acme.example', name: 'Acme Viewer', passwordHash },
  { id: 4, email: 'admin@globex.example', name: 'Globex Admin', passwordHash },
])

await db.insert(members).values([
  { organisationId: 1, userId: 1, role: 'admin' },
  { organisationId: 1, userId: 2, role: 'editor' },
  { organisationId: 1, userId: 3, role: 'viewer' },
  { organisationId: 2, userId: 4, role: 'admin' },
])

await db.insert(projects).values([
  { id: 1, organisationId: 1, name: 'Website relaunch', description: 'A faster marketing site, with new pricing and docs.' },
  { id: 2, organisationId: 1, name: 'Mobile app', description: 'The first release for iOS and Android.' },
  { id: 3, organisationId: 1, name: 'Billing migration', description: 'Move every subscription to usage-based plans.' },
  { id: 4, organisationId: 2, name: 'Warehouse rollout', description: 'Scanners and stock counts for the new site.' },
])

await addTasks(1, 1, [
  ['Audit the current site', 'done', 'medium', 2, '2027-01-08'],
  ['Agree the new sitemap', 'done', 'high', 1, '2027-01-15'],
  ['Design the pricing page', 'doing', 'high', 2, '2027-02-05'],
  ['Write three customer stories', 'todo', 'medium', 2, '2027-02-19'],
  ['Redirect the old blog URLs', 'todo', 'high', 1, '2027-02-26'],
  ['Compress the hero images', 'done', 'low', 2, '2027-01-22'],
  ['Add search to the docs', 'doing', 'medium', 1, '2027-02-12'],
  ['Check colour contrast', 'todo', 'medium', null, '2027-03-05'],
  ['Translate the home page', 'todo', 'low', null, null],
  ['Set up preview deployments', 'done', 'medium', 1, '2027-01-29'],
  ['Review the cookie notice', 'doing', 'low', 3, '2027-03-12'],
  ['Plan the launch announcement', 'todo', 'medium', 1, '2027-03-19'],
])
await addTasks(1, 2, [
  ['Prototype the onboarding', 'done', 'high', 2, '2027-01-20'],
  ['Sync tasks while offline', 'doing', 'high', 1, '2027-03-01'],
  ['Send push notifications', 'todo', 'medium', 2, '2027-03-15'],
  ['Prepare the store listings', 'todo', 'low', null, null],
])
await addTasks(1, 3, [
  ['Map old plans to new ones', 'done', 'high', 1, '2027-01-11'],
  ['Rehearse on a copy of the data', 'done', 'high', 2, '2027-01-25'],
  ['Email the affected customers', 'doing', 'medium', 1, '2027-02-08'],
])
await addTasks(2, 4, [
  ['Order the barcode scanners', 'doing', 'high', 4, '2027-02-01'],
  ['Label the shelves', 'todo', 'medium', null, null],
])
