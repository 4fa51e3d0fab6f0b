import { type Ending, type State, states, transitions } from '../../src/pipeline/transitions.ts'

/** `stopped` stands for every ending but `shipped`. */
export type NodeName = State | 'shipped' | 'stopped'

/** Each node's place: how far along the way, and in which lane. */
const places: Record<NodeName, [number, number]> = {
  ingest: [0, 0],
  map: [1, 0],
  contract: [2, 0],
  synthesize: [3, 0],
  verify: [4, 0],
  package: [5, 0],
  shipped: [6, 0],
  repair: [3, 1],
  stopped: [6, 1],
}

export const nodeSize = { width: 124, height: 34 }
const margin = 6
const arrowGap = 3

export const nodeOf = (name: State | Ending): NodeName => (name in places ? (name as NodeName) : 'stopped')

/** The table's edges. One that has a twin in the other direction is drawn once, with two heads. Only repair's way out is drawn to `stopped`. */
const pairs = states
  .flatMap((from) => Object.values<State | Ending>(transitions[from].on).map((to): [NodeName, NodeName] => [from, nodeOf(to)]))
  .filter(([from, to]) => from !== to && (to !== 'stopped' || from === 'repair'))

/** The graph left to right, or top to bottom for a narrow screen. */
export function layOut(isUpright: boolean) {
  const [step, lane] = isUpright ? [52, 180] : [166, 68]
  const [halfLong, halfWide] = (isUpright ? [nodeSize.height, nodeSize.width] : [nodeSize.width, nodeSize.height]).map((side) => side / 2) as [number, number]
  const centre = (name: NodeName) => [margin + halfLong + places[name][0] * step, margin + halfWide + places[name][1] * lane] as const
  const point = (along: number, across: number) => (isUpright ? [across, along] : [along, across]) as [number, number]

  function line(from: NodeName, to: NodeName): string {
    const [[a, u], [b, v]] = [centre(from), centre(to)]
    if (u === v) return `M${point(a + halfLong, u)} L${point(b - halfLong - arrowGap, v)}`
    // Between a state and repair. An edge that comes in from the side leaves room for the way out.
    const [[top, topLane], [hub, hubLane]] = u < v ? [[a, u], [b, v]] as const : [[b, v], [a, u]] as const
    const start = point(top, topLane + halfWide + arrowGap)
    const side = Math.sign(top - hub)
    const entry = hubLane + (Math.abs(top - hub) > step ? halfWide * 0.4 : -halfWide * 0.45)
    const end = side ? point(hub + side * (halfLong + arrowGap), entry) : point(hub, hubLane - halfWide - arrowGap)
    const bend = side ? point(top, entry) : start
    return u < v ? `M${start} ${side ? `Q${bend} ` : 'L'}${end}` : `M${end} ${side ? `Q${bend} ` : 'L'}${start}`
  }

  const isTwoWay = (from: NodeName, to: NodeName) => pairs.some((pair) => pair[0] === to && pair[1] === from)
  return {
    size: point(2 * (margin + halfLong) + places.shipped[0] * step, 2 * (margin + halfWide) + lane),
    nodes: (Object.keys(places) as NodeName[]).map((name) => ({ name, centre: point(...centre(name)) })),
    edges: pairs.filter(([from, to]) => from !== 'repair' || !isTwoWay(from, to)).map(([from, to]) => ({ from, to, isTwoWay: isTwoWay(from, to), path: line(from, to) })),
  }
}
