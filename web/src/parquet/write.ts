import { ByteWriter, type KeyValue, type SchemaElement, parquetWrite } from "hyparquet-writer";

/** Flat columns, all of which may hold nulls. */
export interface Layout {
  rows: number;
  columns: SchemaElement[];
  metadata: KeyValue[];
}

const ROWS_IN_GROUP = 65_536;

export async function write(stream: Uint8Array, { rows, columns, metadata }: Layout): Promise<Uint8Array> {
  const view = new DataView(stream.buffer, stream.byteOffset, stream.length);
  let offset = 0;
  const advance = (length: number) => (offset += length) - length;
  const next = ({ type }: SchemaElement) => {
    if (!stream[advance(1)]) return null;
    if (type === "BYTE_ARRAY") return stream.subarray(advance(view.getUint32(advance(4), true)), offset);
    if (type === "DOUBLE") return view.getFloat64(advance(8), true);
    if (type === "INT64") return view.getBigInt64(advance(8), true);
    const number = view.getInt32(advance(8), true);
    return type === "BOOLEAN" ? number !== 0 : number;
  };
  const writer = new ByteWriter();
  await parquetWrite({
    writer,
    schema: [
      { name: "schema", num_children: columns.length },
      ...columns.map((column) => ({ ...column, repetition_type: "OPTIONAL" as const })),
    ],
    columnData: columns.map((column) => ({
      name: column.name,
      data: Array.from({ length: rows }, () => next(column)),
    })),
    kvMetadata: metadata,
    rowGroupSize: ROWS_IN_GROUP,
  });
  return writer.getBytes();
}
