export interface Shortcuts {
  undo(): void;
  redo(): void;
  save(): void;
}

/**
 * Gives `element` the usual shortcuts while it is what the person last clicked or focused. That outlasts the focus,
 * which falls to the page when a button is disabled or removed. Returns the way to stop.
 */
export function listenForShortcuts(element: HTMLElement, shortcuts: Shortcuts): () => void {
  const life = new AbortController();
  let active = false;
  const note = (event: Event) => (active = event.composedPath().includes(element));
  const key = (event: KeyboardEvent) => {
    if (!active || event.defaultPrevented || event.altKey || !(event.ctrlKey || event.metaKey)) return;
    // On a layout without Latin letters, shortcuts go by the key's place.
    const letter = (/^[ -~]$/.test(event.key) ? event.key : event.code.replace("Key", "")).toLowerCase();
    const name = ({ z: event.shiftKey ? "redo" : "undo", y: "redo", s: "save" } as const)[letter];
    const path = event.composedPath();
    const typing = path[0] instanceof HTMLInputElement || path[0] instanceof HTMLTextAreaElement;
    if (!name || (typing && name !== "save") || path.some((part) => part instanceof HTMLDialogElement)) return;
    event.preventDefault();
    shortcuts[name]();
  };
  const { ownerDocument: page } = element;
  page.addEventListener("pointerdown", note, { signal: life.signal, capture: true });
  page.addEventListener("focusin", note, { signal: life.signal, capture: true });
  page.addEventListener("keydown", key, { signal: life.signal });
  return () => life.abort();
}
