import type { FileMode } from '../core/tree.ts'

export const gitModes: Record<FileMode, string> = { file: '100644', executable: '100755', symlink: '120000' }

export const submoduleMode = '160000'

export function fromGitMode(mode: string): FileMode {
  if (mode === gitModes.symlink) return 'symlink'
  return mode === gitModes.executable ? 'executable' : 'file'
}
