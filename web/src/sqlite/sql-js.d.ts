// The part of sql.js that we use. Its classes round 64-bit integers, so all but opening and saving is SQLite's C API.
declare module "sql.js/dist/sql-wasm-browser.js" {
  type Pointer = number;

  export interface SqlJs {
    Database: new (file?: Uint8Array) => { db: Pointer; export(): Uint8Array; close(): void };
    addFunction(body: (...args: number[]) => void, signature: string): Pointer;
    UTF8ToString(text: Pointer): string;
    stringToNewUTF8(text: string): Pointer;
    _malloc(size: number): Pointer;
    _free(memory: Pointer): void;
    _sqlite3_errmsg(database: Pointer): Pointer;
    _sqlite3_create_function_v2(
      database: Pointer,
      name: Pointer,
      count: number,
      flags: number,
      ...rest: Pointer[]
    ): number;
    _sqlite3_prepare_v2(database: Pointer, sql: Pointer, length: number, out: Pointer, tail: Pointer): number;
    _sqlite3_step(statement: Pointer): number;
    _sqlite3_reset(statement: Pointer): number;
    _sqlite3_clear_bindings(statement: Pointer): number;
    _sqlite3_finalize(statement: Pointer): number;
    _sqlite3_bind_int64(statement: Pointer, place: number, value: bigint): number;
    _sqlite3_bind_double(statement: Pointer, place: number, value: number): number;
    _sqlite3_bind_text(statement: Pointer, place: number, value: Pointer, length: number, free: number): number;
    _sqlite3_bind_blob(statement: Pointer, place: number, value: Pointer, length: number, free: number): number;
    _sqlite3_column_count(statement: Pointer): number;
    _sqlite3_column_type(statement: Pointer, place: number): number;
    _sqlite3_column_double(statement: Pointer, place: number): number;
    _sqlite3_column_text(statement: Pointer, place: number): Pointer;
    _sqlite3_column_blob(statement: Pointer, place: number): Pointer;
    _sqlite3_column_bytes(statement: Pointer, place: number): number;
    _sqlite3_value_type(value: Pointer): number;
    _sqlite3_value_double(value: Pointer): number;
    _sqlite3_value_text(value: Pointer): Pointer;
    _sqlite3_value_blob(value: Pointer): Pointer;
    _sqlite3_value_bytes(value: Pointer): number;
    _sqlite3_result_int64(context: Pointer, value: bigint): void;
    _sqlite3_result_double(context: Pointer, value: number): void;
    _sqlite3_result_text(context: Pointer, value: Pointer, length: number, free: number): void;
    _sqlite3_result_blob(context: Pointer, value: Pointer, length: number, free: number): void;
    _sqlite3_result_error(context: Pointer, words: Pointer, length: number): void;
  }

  export default function start(options: {
    instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): void;
  }): Promise<SqlJs>;
}
