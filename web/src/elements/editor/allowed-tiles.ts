// The backgrounds that the person has agreed to, kept in localStorage for an editor with `remember-settings`.
const STORE = "alidade.backgrounds";
const MOST = 50;

export function isRemembered(url: string): boolean {
  return remembered().includes(url);
}

export function remember(url: string): void {
  const others = remembered().filter((other) => other !== url);
  try {
    localStorage.setItem(STORE, JSON.stringify([...others, url].slice(-MOST)));
  } catch {
    // Storage is blocked or full, so the person is asked again next time.
  }
}

function remembered(): string[] {
  try {
    return [...(JSON.parse(localStorage.getItem(STORE) ?? "[]") as string[])];
  } catch {
    return [];
  }
}
