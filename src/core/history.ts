export interface PastCommit {
  id: string
  /** Empty for the first commit. */
  parent: string
  title: string
  body: string
  /** `status` is git's letter: A, M or D. */
  files: { status: string; path: string }[]
}
