import { once } from 'node:events'
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads'
import type { WorkerOptions } from './worker.ts'

/** A worker in this process but on its own thread, so that indexing a repository never delays a webhook's answer. */
export async function runWorkerThread(options: WorkerOptions, stop: AbortSignal): Promise<void> {
  const thread = new Worker(import.meta.filename, { workerData: { worker: options } })
  stop.addEventListener('abort', () => thread.postMessage('stop'))
  if (stop.aborted) thread.postMessage('stop')
  await once(thread, 'exit')
}

if (!isMainThread && workerData?.worker) {
  const stop = new AbortController()
  const { runWorker } = await import('./worker.ts')
  parentPort!.once('message', () => stop.abort())
  await runWorker(workerData.worker as WorkerOptions, stop.signal)
}
