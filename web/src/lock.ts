import { refusal } from "./errors.ts";

/** After a reload, the old page may hold on for a moment. */
const PATIENCE_MS = 1500;

/** Makes this page the only writer of a stored project. Resolves with the way to let go. */
export function lockProject(name: string, takeOver: boolean, onLost: () => void): Promise<() => void> {
  const locks = globalThis.navigator?.locks as LockManager | undefined;
  if (!locks) return Promise.resolve(() => {});
  return new Promise((resolve, reject) => {
    let held = false;
    const hold = (): Promise<void> =>
      new Promise((release) => {
        held = true;
        resolve(release);
      });
    const options = takeOver ? { steal: true } : { signal: AbortSignal.timeout(PATIENCE_MS) };
    locks.request(`alidade:${name}`, options, hold).catch((error: unknown) => {
      if (held) onLost();
      else if (error instanceof DOMException && error.name === "SecurityError") resolve(() => {});
      else reject(refusal("project_locked", `The project "${name}" is open in another tab. Close it there, or take it over.`));
    });
  });
}
