// Turns the JSON of `run` into the step's outputs and the job's summary.
import { appendFileSync, readFileSync } from 'node:fs'
import { json } from 'node:stream/consumers'

const { status = '', pullRequest, report } = await json(process.stdin)
appendFileSync(process.env.GITHUB_OUTPUT, `status=${status}\npull-request=${pullRequest?.url ?? ''}\n`)
if (report) appendFileSync(process.env.GITHUB_STEP_SUMMARY, readFileSync(report))
