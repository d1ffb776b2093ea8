import { Copy, FilePlus, FolderOpen, Folders, Sparkles } from "lucide";
import type { Command } from "../../src/elements/desk/command.ts";
import { t } from "../../src/elements/i18n.ts";
import { type Shelved, shelvedProjects } from "./shelf.ts";

/** Each tells the person if it fails, so none rejects. */
export interface Projects {
  startNew: () => void;
  openFile: () => void;
  openSample: () => void;
  openStored: (name: string) => void;
  showList: () => void;
  rename: (project: Shelved, title: string) => Promise<void>;
  duplicate: (project: Shelved) => Promise<void>;
  delete: (project: Shelved) => Promise<void>;
  /** The name of the one that is open. */
  current: () => string | undefined;
}

export function projectCommands(projects: Projects): Command[] {
  const open = shelvedProjects().find(({ name }) => name === projects.current());
  return [
    { id: "new-project", label: t("New project"), icon: FilePlus, run: projects.startNew },
    { id: "open-file", label: t("Open a saved file"), icon: FolderOpen, run: projects.openFile },
    { id: "open-sample", label: t("Open the sample project"), icon: Sparkles, run: projects.openSample },
    {
      id: "duplicate-project",
      label: t("Duplicate this project"),
      icon: Copy,
      disabled: !open,
      run: () => void projects.duplicate(open!).then(projects.showList),
    },
    {
      id: "projects",
      label: t("All projects…"),
      detail: t("Rename, duplicate or delete"),
      icon: Folders,
      run: projects.showList,
    },
  ];
}
