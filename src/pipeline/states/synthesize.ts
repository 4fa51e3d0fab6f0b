import type { Author } from '../../agents/types.ts'
import { faulty } from '../attempts.ts'
import type { Handler } from '../context.ts'
import { commission, faultOf, withWork } from '../desks.ts'

export const synthesize: Handler<'synthesize'> = async (context, inputs) => {
  // After a reopened contract the work is already there, and the gates will say what it needs.
  if (inputs.code) return { event: 'written' }
  await context.warmed()
  const authors: Author[] = [...new Set(inputs.plan.targets.map(({ owner }) => owner)), 'tester']
  const works = await Promise.all(authors.map((role) => commission(role, context, inputs)))
  const { code, proofs } = withWork(context, inputs, works)
  const faults = works.flatMap((work) => faultOf(work))
  return faults.length > 0 ? faulty(context.snapshot, inputs, faults, { code, proofs }) : { event: 'written', outputs: { code, proofs } }
}
