// What to offer for the `@layer` or `/skill` that is being typed.

export interface Choice {
  name: string;
  detail: string;
}

export interface Completion {
  sign: "@" | "/";
  /** The part of the text that a choice replaces. */
  start: number;
  end: number;
  choices: Choice[];
}

export function complete(text: string, caret: number, offered: Record<"@" | "/", Choice[]>): Completion | undefined {
  const match = /(?<=^|[\s(])(?:@"([^"\n]*)|[@/]([^\s"@/]*))$/.exec(text.slice(0, caret));
  if (!match) return undefined;
  const sign = match[0].startsWith("@") ? "@" : "/";
  const typed = (match[1] ?? match[2]).toLowerCase();
  const place = (choice: Choice) => choice.name.toLowerCase().indexOf(typed);
  const choices = offered[sign].filter((choice) => place(choice) >= 0).sort((a, b) => place(a) - place(b));
  const rest = /^[\p{L}\p{N}_-]*"?/u.exec(text.slice(caret))?.[0] ?? "";
  return choices.length > 0 ? { sign, start: match.index, end: caret + rest.length, choices } : undefined;
}

/** As the library reads it. */
export function spelled(sign: string, name: string): string {
  return /^[\p{L}\p{N}_-]+$/u.test(name) ? sign + name : `${sign}"${name}"`;
}
