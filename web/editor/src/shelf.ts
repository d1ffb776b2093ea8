// The projects that this browser keeps. Their data is the library's; this is only the list that leads back to them.
import { t } from "../../src/elements/i18n.ts";

export interface Shelved {
  /** The name that the library stores it under. */
  name: string;
  title: string;
  /** The names of its top layers, which tell untitled ones apart. */
  layers?: string;
  /** When it was last opened, in milliseconds since 1970. */
  opened: number;
  view?: [number, number, number, number];
  sample?: boolean;
}

/** A key for each project, so that two tabs never write over each other's. */
const PREFIX = "alidade.project.";

/** The latest first. */
export function shelvedProjects(): Shelved[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.map((key) => JSON.parse(localStorage.getItem(key)!) as Shelved).sort((a, b) => b.opened - a.opened);
  } catch {
    // The browser refuses storage, which the person is told when the project opens.
    return [];
  }
}

export function shelve(project: Shelved): void {
  try {
    localStorage.setItem(PREFIX + project.name, JSON.stringify(project));
  } catch {
    // The project's name is in the page's address too.
  }
}

export function unshelve(name: string): void {
  localStorage.removeItem(PREFIX + name);
}

export function titleOf({ title, layers }: Shelved): string {
  return title || (layers ? t("Untitled map: {layers}", { layers }) : t("Untitled map"));
}

export function unusedName(): string {
  return `map-${Date.now().toString(36)}${Math.random().toString(36).slice(2, 6)}`;
}
