export { startSqlite } from "../sqlite/connection.ts";
