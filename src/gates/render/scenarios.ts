import type { Diagnostic } from '../../core/diagnostic.ts'
import { type Scenario, scenarioName, type ScenarioResult } from '../../core/scenario.ts'
import type { Play } from '../../toolchains/browser/types.ts'
import type { BaseInput, GateInput } from '../gate.ts'
import { withApp, withBaseApp } from './app.ts'

export function playOnBase(input: BaseInput, scenario: Scenario): Promise<Play> {
  return withBaseApp(input, (driver) => driver.play(scenario))
}

/** Plays the request's scenarios, with no comparison. */
export async function playScenarios(input: GateInput): Promise<ScenarioResult[]> {
  const { scenarios = [] } = input.request
  async function playAll(play: (scenario: Scenario) => Promise<Play>) {
    const results: ScenarioResult[] = []
    for (const scenario of scenarios) results.push((await play(scenario)).result)
    return results
  }
  if (input.candidate.changes.length === 0) return playAll((scenario) => playOnBase(input, scenario))
  const played = await withApp(input.candidate, (driver) => playAll(driver.play))
  return 'failure' in played ? scenarios.map(({ criterion, title }) => ({ criterion, title, status: 'broken', message: played.failure.message })) : played
}

export function scenarioDiagnostics(results: ScenarioResult[]): Diagnostic[] {
  return results
    .filter(({ status }) => status !== 'passed')
    .map(({ status, message = '', ...scenario }) => ({ gate: 'render', code: `scenario-${status}`, path: null, line: null, test: scenarioName(scenario), message }))
}
