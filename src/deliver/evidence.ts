import { toJson, writeReports } from './files.ts'
import { pullRequestBody, type Shipment } from './pull-request.ts'

export function writeEvidence(dir: string, shipment: Shipment & { patch: string }): Promise<void> {
  return writeReports(dir, {
    'pull-request.md': pullRequestBody(shipment),
    'plan.json': toJson(shipment.plan),
    'evidence.json': toJson({ version: 1, ...shipment.evidence }),
    'change.patch': shipment.patch,
  })
}
