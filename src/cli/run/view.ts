import { styleText } from 'node:util'
import { createLogUpdate } from 'log-update'
import { formatDuration } from '../../core/format.ts'
import { describeSpending, place, type Stage, type Task } from '../../pipeline/board.ts'
import { narrateRun } from '../../pipeline/narrate.ts'
import type { Watcher } from '../../pipeline/session.ts'
import type { RunSummary } from '../../pipeline/summary.ts'
import { printable } from '../terminal.ts'

const marks = { good: ['green', '✔'], bad: ['red', '✖'], plain: ['dim', '•'] } as const
const spinner = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏'
const frameMs = 80

type Paint = (style: Parameters<typeof styleText>[0], text: string) => string

function taskLine({ label, started, result }: Task, indent: string, paint: Paint, width: number): string {
  const [style, mark] = result ? marks[result.tone] : (['cyan', spinner[Math.floor(Date.now() / frameMs) % spinner.length]!] as const)
  const time = formatDuration(result?.ms ?? Date.now() - started).padStart(11)
  const name = label.padEnd(27 - indent.length)
  const text = printable(result?.text ?? '').split('\n')[0]!
  const fitted = text.length > width - 43 ? `${text.slice(0, Math.max(0, width - 44))}…` : text
  return `${indent}${paint(style, mark)} ${indent ? name : paint('bold', name)}${paint('dim', `${time}  ${fitted}`)}`
}

export function stageLines(stage: Stage, stream: NodeJS.WriteStream): string[] {
  const paint: Paint = (style, text) => styleText(style, text, { stream })
  const width = stream.columns || Infinity
  // A task with no result in a finished stage was cut short, or its reply was known from before a crash.
  const tasks = [...stage.tasks.values()].filter(({ result }) => result ?? !stage.result)
  return [taskLine(stage, '', paint, width), ...tasks.map((task) => taskLine(task, '  ', paint, width))]
}

/** Finished stages scroll away. The current one is redrawn, above the running cost. */
function liveView(stream: NodeJS.WriteStream): Required<Omit<Watcher, 'signal'>> & Disposable {
  const draw = createLogUpdate(stream)
  const stages: Stage[] = []
  const started = Date.now()
  let run: RunSummary | undefined
  const redraw = () => {
    const stage = stages.at(-1)
    const spending = run ? styleText('dim', describeSpending(run, Date.now() - started), { stream }) : ''
    draw([...(stage && !stage.result ? stageLines(stage, stream) : []), '', spending].join('\n'))
  }
  const timer = setInterval(redraw, frameMs)
  return {
    onEntry(entry, summary) {
      run = summary
      if (entry.type === 'opened' || entry.type === 'resumed') draw.persist(`${styleText('bold', printable(run.title), { stream })}  ${styleText('dim', `run ${run.id}`, { stream })}\n\n`)
      const stage = stages.at(-1)
      if (place(stages, entry) === stage && stage?.result) draw.persist(stageLines(stage, stream).join('\n'))
    },
    onNotice: (text) => draw.persist(styleText('dim', `  ${printable(text)}`, { stream })),
    [Symbol.dispose]() {
      clearInterval(timer)
      draw.clear()
      draw.done()
    },
  }
}

function plainView(stream: NodeJS.WriteStream): ReturnType<typeof liveView> {
  return { ...narrateRun((line) => stream.write(`${printable(line)}\n`)), [Symbol.dispose]() {} }
}

/** Shows a run on stderr while `work` lasts. */
export async function watching<Result>(signal: AbortSignal, work: (watcher: Watcher) => Promise<Result>): Promise<Result> {
  using view = process.stderr.isTTY && process.env.TERM !== 'dumb' ? liveView(process.stderr) : plainView(process.stderr)
  return await work({ signal, onEntry: view.onEntry, onNotice: view.onNotice })
}
