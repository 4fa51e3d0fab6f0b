import { lfsPointerBytes } from './limits.ts'

/** The SHA-256 of the file that a Git LFS pointer stands for. */
export function lfsObjectId(content: Buffer | undefined): string | undefined {
  if (!content || content.length >= lfsPointerBytes) return undefined
  return /^version https:\/\/git-lfs\.github\.com\/spec\/v1\n(?:.*\n)*?oid sha256:([0-9a-f]{64})\n/.exec(content.toString('latin1'))?.[1]
}
