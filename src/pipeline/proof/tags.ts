/** Tests name the criteria that they prove in brackets: `[C1]`, or `[C1, C2]`. */
export function provesCriterion(title: string, id: string): boolean {
  return [...title.matchAll(/\[(C\d+(?:[, ]+C\d+)*)\]/g)].some((match) => match[1]!.split(/[, ]+/).includes(id))
}
