import type { Readable, Writable } from 'node:stream'

/** A frame is two lengths, a JSON text, and the bytes of that text's buffers. It is plain data, since its sender may be hostile. */
const headerBytes = 8
const marker = '\0bytes'

function withoutBuffers(value: unknown, buffers: Uint8Array[]): unknown {
  if (value instanceof Uint8Array) return buffers.push(value) && { [marker]: value.length }
  if (Array.isArray(value)) return value.map((item) => withoutBuffers(item, buffers))
  if (typeof value !== 'object' || value === null) return value
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withoutBuffers(item, buffers)]))
}

function decode(body: Buffer, textBytes: number): unknown {
  let offset = textBytes
  return JSON.parse(body.toString('utf8', 0, textBytes), (_key, value) => {
    const length: unknown = value?.[marker]
    if (typeof length !== 'number') return value
    if (!Number.isInteger(length) || length < 0 || offset + length > body.length) throw new Error('a buffer lies outside its frame')
    return body.subarray(offset, (offset += length))
  })
}

export function writeFrame(stream: Writable, value: unknown): void {
  const buffers: Uint8Array[] = []
  const text = Buffer.from(JSON.stringify(withoutBuffers(value, buffers)))
  const frame = Buffer.concat([Buffer.alloc(headerBytes), text, ...buffers])
  frame.writeUInt32BE(frame.length - headerBytes, 0)
  frame.writeUInt32BE(text.length, 4)
  stream.write(frame)
}

/** A frame that is malformed, too large, or that `handle` throws on, destroys the stream with that error. */
export function readFrames(stream: Readable, handle: (value: unknown) => void, limits = { bytes: Infinity, textBytes: Infinity }): void {
  let sizes: { bytes: number; textBytes: number } | undefined
  function take(bytes: Buffer): void {
    if (sizes) {
      const { textBytes } = sizes
      sizes = undefined
      return handle(decode(bytes, textBytes))
    }
    sizes = { bytes: bytes.readUInt32BE(0), textBytes: bytes.readUInt32BE(4) }
    if (sizes.bytes > limits.bytes || sizes.textBytes > limits.textBytes) throw new Error('a frame is too large')
    if (sizes.textBytes === 0 || sizes.textBytes > sizes.bytes) throw new Error("a frame's lengths disagree")
  }
  stream.on('readable', () => {
    try {
      // A stream that ends in mid-frame hands over what it has.
      for (let bytes: Buffer | null; (bytes = stream.read(sizes?.bytes ?? headerBytes)) && bytes.length === (sizes?.bytes ?? headerBytes); ) take(bytes)
    } catch (error) {
      stream.destroy(error as Error)
    }
  })
}
