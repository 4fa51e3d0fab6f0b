export interface AttachmentRef {
  /** A path, perhaps with a `#fragment` that names the part to use. */
  target: string
  /** False for a link in the text, which may point at anything. */
  declared: boolean
}

/** What a source says, before hidden text is dropped and attachments are read. */
export interface TicketDraft {
  title?: string
  body: string
  criteria: string[]
  attachments: AttachmentRef[]
  id?: string
  url?: string
}
