// SQLite for `crate/wasm/src/sqlite.rs`. Rows cross as the bytes of `crate/sqlite/src/wire.rs`, and are never decoded here.
import start, { type SqlJs } from "sql.js/dist/sql-wasm-browser.js";

type Sink = (rows: Uint8Array) => boolean;
type Callback = (row: Uint8Array) => Uint8Array | undefined;

export interface Connection {
  /** Runs one statement for each row of `parameters`, and returns SQLite's complaint if it has one. */
  run(sql: string, parameters: Uint8Array, sink: Sink, callback: Callback): string | undefined;
  export(): Uint8Array;
  close(): void;
}

/** How to read a cell, which is a column of a statement or an argument in a list. */
type Reader = Record<"type" | "double" | "text" | "blob" | "bytes", (from: number, place: number) => number>;

const [END, INTEGER, FLOAT, TEXT, BLOB, NULL] = [0, 1, 2, 3, 4, 5];
const [ROW, DONE] = [100, 101];
const UTF8_DETERMINISTIC = 0x801;
/** SQLite is to copy the bytes. */
const TRANSIENT = -1;
const BATCH_BYTES = 1 << 20;

/** Gives the function that opens a copy of a file, or with no bytes a new database. */
export async function startSqlite(module: WebAssembly.Module): Promise<(file: Uint8Array) => Connection> {
  let memory!: WebAssembly.Memory;
  const api = await new Promise<SqlJs>((resolve, reject) => {
    const instantiateWasm = (imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): void => {
      WebAssembly.instantiate(module, imports).then((instance) => {
        memory = Object.values(instance.exports).find((item) => item instanceof WebAssembly.Memory)!;
        done(instance);
      }, reject);
    };
    start({ instantiateWasm }).then(resolve, reject);
  });
  const sqlite = new Sqlite(api, new Heap(memory));
  return (file) => sqlite.open(file);
}

/** Views of SQLite's memory, which go empty when it grows. */
class Heap {
  #memory: WebAssembly.Memory;
  #bytes = new Uint8Array();
  #view = new DataView(this.#bytes.buffer);

  constructor(memory: WebAssembly.Memory) {
    this.#memory = memory;
  }

  get bytes(): Uint8Array {
    if (this.#bytes.length === 0) {
      this.#bytes = new Uint8Array(this.#memory.buffer);
      this.#view = new DataView(this.#memory.buffer);
    }
    return this.#bytes;
  }

  get view(): DataView {
    return this.bytes && this.#view;
  }
}

class Batch {
  length = 0;
  #bytes = new Uint8Array(1024);
  #view = new DataView(this.#bytes.buffer);

  addRow({ heap, api }: Sqlite, read: Reader, from: number, width: number): void {
    for (let place = 0; place < width; place++) {
      const type = read.type(from, place);
      const body = type === TEXT ? read.text(from, place) : type === BLOB ? read.blob(from, place) : undefined;
      const size = body === undefined ? 0 : read.bytes(from, place);
      this.#reserve(size + 10);
      this.#bytes[this.length++] = type;
      if (body !== undefined) {
        this.#view.setUint32(this.length, size, true);
        this.#bytes.set(heap.bytes.subarray(body, body + size), this.length + 4);
        this.length += 4 + size;
      } else if (type !== NULL) {
        const number = read.double(from, place);
        if (type === FLOAT) this.#view.setFloat64(this.length, number, true);
        else {
          // sql.js has no call that gives 64 bits.
          const exact = Number.isSafeInteger(number) ? number : api.UTF8ToString(read.text(from, place));
          this.#view.setBigInt64(this.length, BigInt(exact), true);
        }
        this.length += 8;
      }
    }
    this.#reserve(1);
    this.#bytes[this.length++] = END;
  }

  /** Good until the next row is added. */
  take(): Uint8Array {
    const taken = this.#bytes.subarray(0, this.length);
    this.length = 0;
    return taken;
  }

  #reserve(more: number): void {
    if (this.length + more <= this.#bytes.length) return;
    const old = this.#bytes;
    this.#bytes = new Uint8Array(2 * old.length + more);
    this.#bytes.set(old);
    this.#view = new DataView(this.#bytes.buffer);
  }
}

class Sqlite {
  readonly api: SqlJs;
  readonly heap: Heap;
  #name: number;
  #function: number;
  #callback: Callback | undefined;

  constructor(api: SqlJs, heap: Heap) {
    this.api = api;
    this.heap = heap;
    this.#name = api.stringToNewUTF8("alidade");
    const argument = (read: (value: number) => number) => (list: number, place: number) =>
      read(heap.view.getUint32(list + 4 * place, true));
    const reader: Reader = {
      type: argument((value) => api._sqlite3_value_type(value)),
      double: argument((value) => api._sqlite3_value_double(value)),
      text: argument((value) => api._sqlite3_value_text(value)),
      blob: argument((value) => api._sqlite3_value_blob(value)),
      bytes: argument((value) => api._sqlite3_value_bytes(value)),
    };
    const batch = new Batch();
    this.#function = api.addFunction((context, count, list) => {
      batch.addRow(this, reader, list, count);
      this.#answer(context, this.#callback?.(batch.take()));
    }, "viii");
  }

  open(file: Uint8Array): Connection {
    // A file in write-ahead mode would look for its log.
    const database = new this.api.Database(file.length > 0 ? file.slice().fill(1, 18, 20) : undefined);
    this.api._sqlite3_create_function_v2(database.db, this.#name, -1, UTF8_DETERMINISTIC, 0, this.#function, 0, 0, 0);
    return {
      run: (...args) => this.#run(database.db, ...args),
      export: () => database.export(),
      close: () => database.close(),
    };
  }

  #run(database: number, sql: string, parameters: Uint8Array, sink: Sink, callback: Callback): string | undefined {
    const { api, heap } = this;
    // The copy comes first: `parameters` is a view of the caller's memory, which a callback may move.
    const [first, size] = [this.#copy(parameters), parameters.length];
    if (first === 0) return "out of memory";
    const [text, out] = [api.stringToNewUTF8(sql), api._malloc(4)];
    let isFine = api._sqlite3_prepare_v2(database, text, -1, out, 0) === 0;
    const statement = heap.view.getUint32(out, true);
    this.#callback = callback;
    for (let at = first; isFine && at < first + size;) {
      at = this.#bind(statement, at);
      isFine = this.#step(statement, sink);
    }
    const complaint = isFine ? undefined : api.UTF8ToString(api._sqlite3_errmsg(database));
    api._sqlite3_finalize(statement);
    for (const memory of [first, text, out]) api._free(memory);
    return complaint;
  }

  /** Binds the row at `at`, and says where the next is. */
  #bind(statement: number, at: number): number {
    const { api, heap } = this;
    api._sqlite3_reset(statement);
    api._sqlite3_clear_bindings(statement);
    for (let place = 1, type; (type = heap.bytes[at++]) !== END; place++) {
      if (type === INTEGER) api._sqlite3_bind_int64(statement, place, heap.view.getBigInt64(at, true));
      else if (type === FLOAT) api._sqlite3_bind_double(statement, place, heap.view.getFloat64(at, true));
      else if (type === NULL) continue;
      else {
        const size = heap.view.getUint32(at, true);
        api[type === TEXT ? "_sqlite3_bind_text" : "_sqlite3_bind_blob"](statement, place, at + 4, size, 0);
        at += size - 4;
      }
      at += 8;
    }
    return at;
  }

  #step(statement: number, sink: Sink): boolean {
    const { api } = this;
    let code = api._sqlite3_step(statement);
    if (code !== ROW) return code === DONE;
    const [batch, width] = [new Batch(), api._sqlite3_column_count(statement)];
    const reader: Reader = {
      type: (from, place) => api._sqlite3_column_type(from, place),
      double: (from, place) => api._sqlite3_column_double(from, place),
      text: (from, place) => api._sqlite3_column_text(from, place),
      blob: (from, place) => api._sqlite3_column_blob(from, place),
      bytes: (from, place) => api._sqlite3_column_bytes(from, place),
    };
    for (; code === ROW; code = api._sqlite3_step(statement)) {
      batch.addRow(this, reader, statement, width);
      if (batch.length > BATCH_BYTES && !sink(batch.take())) return true;
    }
    sink(batch.take());
    return code === DONE;
  }

  /** A result is null unless it is set. */
  #answer(context: number, row: Uint8Array | undefined): void {
    const { api, heap } = this;
    const at = row ? this.#copy(row) : 0;
    if (!row || at === 0) return api._sqlite3_result_error(context, this.#name, -1);
    if (row[0] === INTEGER) api._sqlite3_result_int64(context, heap.view.getBigInt64(at + 1, true));
    else if (row[0] === FLOAT) api._sqlite3_result_double(context, heap.view.getFloat64(at + 1, true));
    else if (row[0] !== NULL) {
      const size = heap.view.getUint32(at + 1, true);
      api[row[0] === TEXT ? "_sqlite3_result_text" : "_sqlite3_result_blob"](context, at + 5, size, TRANSIENT);
    }
    api._free(at);
  }

  /** Zero if there is no room. */
  #copy(bytes: Uint8Array): number {
    const at = this.api._malloc(bytes.length);
    if (at !== 0) this.heap.bytes.set(bytes, at);
    return at;
  }
}
