/** All that a project holds, outside any wasm memory: a trap or a killed worker loses none of it. Rust keeps it. */
export class Store {
  readonly records = new Map<string, string>();
  /** By hash. For a stored project, only those made or read since it was opened. */
  readonly chunks = new Map<string, Uint8Array>();
  /** Chunks that IndexedDB does not have yet. */
  readonly unsaved = new Set<string>();
  /** Chunks made since the last garbage collection was planned, which it must spare. */
  readonly fresh = new Set<string>();

  add(chunks: [string, Uint8Array][]): void {
    for (const [hash, bytes] of chunks) {
      if (!this.chunks.has(hash)) this.unsaved.add(hash);
      this.chunks.set(hash, bytes);
      this.fresh.add(hash);
    }
  }
}
