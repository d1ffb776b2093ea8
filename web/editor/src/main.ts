// The editor app: one <alidade-editor>, and the choice of which stored project it shows.
import { type OpenOptions, openProject, type Project } from "alidade";
import "alidade/elements";
import { sessionOf } from "../../src/contract.ts";
import { deleteProject } from "../../src/delete-project.ts";
import { addFiles } from "../../src/elements/data/commands.ts";
import { addFeature } from "../../src/elements/desk/registry.ts";
import { causeOf, kindOf } from "../../src/elements/editor/notices.ts";
import { t } from "../../src/elements/i18n.ts";
import { appearanceCommands, startAppearance } from "./appearance.ts";
import { projectCommands, type Projects } from "./commands.ts";
import { languageCommands, startLanguage } from "./language.ts";
import { onLaunch } from "./offline/launch.ts";
import { attend } from "./offline/offline.ts";
import { ask, deskOf, ProjectMenu, SampleOffer } from "./parts.ts";
import { ProjectList } from "./project-list.ts";
import { importSample, sampleSuggestions, sampleView } from "./sample.ts";
import { type Shelved, shelve, shelvedProjects, titleOf, unshelve, unusedName } from "./shelf.ts";

const FIRST_PROJECT = "default";
const NAMED_LAYERS = 2;

const editor = document.querySelector("alidade-editor")!;
// So that it opens none of its own meanwhile.
editor.project = undefined;
const proxy = document.querySelector<HTMLMetaElement>('meta[name="alidade-web-proxy"]')?.content;
const common: OpenOptions = proxy ? { webProxy: new URL(proxy, document.baseURI).href } : {};

let current: Shelved | undefined;
let queue = Promise.resolve();

/** One at a time, so that a second click cannot leave a project open and unseen. */
function run(failure: string, work: () => Promise<unknown>): Promise<void> {
  const failed = async (error: unknown) => {
    if (kindOf(error) !== "cancelled") await ask(failure, causeOf(error));
  };
  return (queue = queue.then(work).then(() => {}, failed));
}

function isStored(project: Project): boolean {
  return sessionOf(project).state.saving.type !== "off";
}

function remember(change: Partial<Shelved>): void {
  if (!current || !editor.project) return;
  current = { ...current, ...change };
  if (isStored(editor.project)) shelve(current);
}

/** Gives nothing if the person leaves the project to the tab that has it. */
async function openStored(name: string, archive?: Blob): Promise<Project | undefined> {
  try {
    return await openProject({ ...common, name, archive });
  } catch (error) {
    if (kindOf(error) === "project_locked") {
      const text = t("A project can be open in one tab at a time. If you use it here, the other tab stops saving it.");
      const choices = [editor.project ? t("Cancel") : t("Start a new project"), t("Use it here")];
      const take = await ask(t("This project is open in another tab"), text, choices);
      return take ? openProject({ ...common, name, takeOver: true }) : undefined;
    }
    if (["damaged", "not_an_archive"].includes(kindOf(error) ?? "")) return recover(name, archive, error);
    if (kindOf(error) !== "storage_unavailable") throw error;
    const project = await openProject({ ...common, archive });
    void ask(
      t("This browser is not keeping your work"),
      t("{cause} You can go on, but save to a file before you close this page.", { cause: causeOf(error) }),
    );
    return project;
  }
}

async function recover(name: string, archive: Blob | undefined, damage: unknown): Promise<Project | undefined> {
  const choices = [t("Cancel"), t("Recover what is sound")];
  if ((await ask(t("The project could not be opened"), causeOf(damage), choices)) !== 1) return undefined;
  const tell = (losses: string[]) => void ask(t("The project was recovered"), losses.slice(1).join(" "));
  return openProject({ ...common, name, archive, recover: tell });
}

/** Whether the project that is open is kept, or the person agrees to lose it. */
async function mayLeave(): Promise<boolean> {
  if (!wouldLoseWork()) return true;
  const text = t("It is not stored in this browser. To keep it, save it to a file first.");
  return (await ask(t("Close this project?"), text, [t("Cancel"), t("Close it")])) === 1;
}

function wouldLoseWork(): boolean {
  if (!editor.project) return false;
  const { project, saving } = sessionOf(editor.project).state;
  // A tab that has taken the project over has all of it.
  const unsaved = saving.type === "off" || (saving.type === "failed" && saving.error.kind !== "project_locked");
  return unsaved && project.layers.length > 0;
}

async function show(name: string, archive?: Blob): Promise<boolean> {
  if (!(await mayLeave())) return false;
  const before = editor.project;
  // The same one again is how a project is got back from the tab that took it.
  if (name === current?.name) {
    editor.project = current = undefined;
    await before?.close();
  }
  const project = await openStored(name, archive);
  if (!project) return false;
  const replaced = editor.project;
  const session = sessionOf(project);
  current = shelvedProjects().find((shelved) => shelved.name === name) ?? { name, title: "", opened: 0 };
  Object.assign(editor, { project, view: current.view, suggestions: current.sample ? sampleSuggestions() : [] });
  editor.focus();
  history.replaceState(null, "", `?project=${encodeURIComponent(name)}`);

  const retitle = () => {
    const { title, layers: all } = session.state.project;
    const layers = title
      ? ""
      : all
          .slice(-NAMED_LAYERS)
          .map(({ name }) => name)
          .reverse()
          .join(", ");
    document.title = title ? t("{title} – Alidade", { title }) : "Alidade";
    if (title !== current?.title || layers !== current.layers) remember({ title, layers });
  };
  session.subscribe(() => editor.project === project && retitle());
  retitle();
  remember({ opened: Date.now() });
  await editor.updateComplete;
  attend(deskOf(editor)!);
  await replaced?.close();
  return true;
}

async function showSample(): Promise<void> {
  const state = editor.project && sessionOf(editor.project).state;
  const untouched =
    state && state.project.layers.length === 0 && !state.draft && (!state.undo || state.project.title === "");
  if (!untouched && !(await show(unusedName()))) return;
  await importSample(editor.project!);
  Object.assign(editor, { view: [...sampleView], suggestions: sampleSuggestions() });
  remember({ sample: true, view: sampleView });
}

async function showOrStartNew(name: string): Promise<void> {
  try {
    await show(name);
  } finally {
    if (!editor.project) await show(unusedName());
  }
}

/** Opens a stored project for as long as `work` takes, unless it is the one on the screen. */
async function withProject<Result>(name: string, work: (project: Project) => Promise<Result>): Promise<Result> {
  if (name === current?.name) return work(editor.project!);
  const project = await openProject({ ...common, name }).catch(explainLock);
  return work(project).finally(() => project.close());
}

/** The library's words have the name that it is stored under, which the person has never seen. */
function explainLock(error: unknown): never {
  throw kindOf(error) === "project_locked" ? new Error(t("It is open in another tab. Close it there first.")) : error;
}

async function rename(shelved: Shelved, title: string): Promise<void> {
  await withProject(shelved.name, (project) => project.call("rename_project", { title }));
  shelve({ ...shelved, title });
}

async function duplicate(original: Shelved): Promise<void> {
  const archive = await withProject(original.name, (project) => project.save());
  const [name, title] = [unusedName(), t("Copy of {title}", { title: titleOf(original) })];
  const copy = await openProject({ ...common, name, archive });
  shelve({ ...original, name, title, opened: Date.now() });
  await copy.call("rename_project", { title }).finally(() => copy.close());
}

async function remove(shelved: Shelved): Promise<void> {
  const question = t("Delete {title}?", { title: titleOf(shelved) });
  const text = t("Its layers, history and conversations will be deleted from this browser. This cannot be undone.");
  if ((await ask(question, text, [t("Cancel"), t("Delete")], true)) !== 1) return;
  if (shelved.name === current?.name) {
    const open = editor.project;
    editor.project = current = undefined;
    await editor.updateComplete;
    // It does not matter now if its last changes could not be stored.
    await open?.close().catch(() => {});
  }
  try {
    await deleteProject(shelved.name).catch(explainLock);
    unshelve(shelved.name);
  } finally {
    if (!editor.project) await showOrStartNew(shelvedProjects()[0]?.name ?? unusedName());
  }
}

/** Saved projects are opened, and other files join the project that is then open. */
async function openLaunched(files: File[]): Promise<void> {
  const saved = files.filter(({ name }) => /\.alidade$/i.test(name));
  for (const file of saved) await show(unusedName(), file);
  const data = files.filter((file) => !saved.includes(file));
  addFiles(deskOf(editor)!, data);
}

const notOpened = () => t("The project could not be opened");
const chooser = Object.assign(document.createElement("input"), { type: "file" });
chooser.addEventListener("change", () => {
  const [file] = chooser.files ?? [];
  chooser.value = "";
  if (file) void run(notOpened(), () => show(unusedName(), file));
});

const projects: Projects = {
  startNew: () => void run(notOpened(), () => show(unusedName())),
  openFile: () => chooser.click(),
  openSample: () => void run(notOpened(), showSample),
  openStored: (name) => void run(notOpened(), () => showOrStartNew(name)),
  showList: () => document.body.append(Object.assign(new ProjectList(), { projects })),
  rename: (project, title) => run(t("The project was not renamed"), () => rename(project, title)),
  duplicate: (project) => run(t("The project was not duplicated"), () => duplicate(project)),
  delete: (project) => run(t("The project was not deleted"), () => remove(project)),
  current: () => current?.name,
};

addFeature({ commands: () => projectCommands(projects) });
addFeature({ commands: languageCommands });
addFeature({ commands: appearanceCommands });
editor.append(
  Object.assign(new ProjectMenu(), { slot: "menu", projects }),
  Object.assign(new SampleOffer(), { slot: "empty", projects }),
);
editor.addEventListener("viewchange", (event) => remember({ view: event.detail }));
addEventListener("beforeunload", (event) => {
  if (wouldLoseWork()) event.preventDefault();
});
addEventListener("languagechoice", () => current?.sample && (editor.suggestions = sampleSuggestions()));

startAppearance();
void startLanguage().then(() => {
  // Each tab keeps its own project through a reload, by its address.
  projects.openStored(
    new URLSearchParams(location.search).get("project") || (shelvedProjects()[0]?.name ?? FIRST_PROJECT),
  );
  onLaunch((files) => void run(t("The files could not be opened"), () => files.then(openLaunched)));
});
