import { homedir } from "node:os";
import { join, resolve } from "node:path";
import process from "node:process";

export const root = resolve(import.meta.dirname, "../../..");
export const generated = join(root, "web/generated");
export const cargoTarget = resolve(root, process.env.CARGO_TARGET_DIR ?? "target");

/** Installed tools, shared by all of a user's checkouts. */
export const toolCache = resolve(process.env.ALIDADE_CACHE ?? join(userCache(), "alidade"));

function userCache() {
  if (process.platform === "win32") return process.env.LOCALAPPDATA ?? join(homedir(), "AppData/Local");
  if (process.platform === "darwin") return join(homedir(), "Library/Caches");
  return process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
}
