// Packs and unpacks Parquet's pages. `crate/formats/src/parquet` gives the values their meaning, and describes the
// stream in which they pass.

import { type Limits, read } from "../parquet/read.ts";
import { type Layout, write } from "../parquet/write.ts";

export type ParquetNeed = { read: Limits } | { write: Layout };

export async function parquetService(need: ParquetNeed, sent: Uint8Array): Promise<Uint8Array> {
  return "read" in need ? read(sent, need.read) : write(sent, need.write);
}
