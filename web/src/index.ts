import type { OpenOptions, Project } from "./api.ts";
import { projectOf } from "./project.ts";
import { LiveSession } from "./session.ts";

export type * from "./api.ts";

/** Opens a stored project, one from an archive, or a new one. */
export async function openProject(options: OpenOptions = {}): Promise<Project> {
  return projectOf(await LiveSession.open(options));
}
