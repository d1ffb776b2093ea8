// The editor app: one <alidade-editor>, and the choice of which stored project it shows.
import { type OpenOptions, openProject, type Project } from "alidade";
import "alidade/elements";
import { sessionOf } from "../../src/contract.ts";
import { causeOf, kindOf } from "../../src/elements/editor/notices.ts";
import { t } from "../../src/elements/i18n.ts";
import { ask, type Commands, ProjectMenu, SampleOffer } from "./parts.ts";
import { importSample, sampleSuggestions, sampleView } from "./sample.ts";
import { type Shelved, shelve, shelvedProjects, unusedName } from "./shelf.ts";

const FIRST_PROJECT = "default";

const editor = document.querySelector("alidade-editor")!;
const proxy = document.querySelector<HTMLMetaElement>('meta[name="alidade-web-proxy"]')?.content;
const common: OpenOptions = proxy ? { webProxy: new URL(proxy, document.baseURI).href } : {};

let current: Shelved | undefined;
let queue = Promise.resolve();

/** One at a time, so that a second click cannot leave a project open and unseen. */
function run(failure: string, work: () => Promise<void>): void {
  queue = queue.then(work).catch(async (error: unknown) => {
    if (kindOf(error) !== "cancelled") await ask(failure, causeOf(error));
  });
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
    if (kindOf(error) !== "storage_unavailable") throw error;
    const project = await openProject({ ...common, archive });
    void ask(
      t("This browser is not keeping your work"),
      t("{cause} You can go on, but save to a file before you close this page.", { cause: causeOf(error) }),
    );
    return project;
  }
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
    const { title } = session.state.project;
    document.title = title ? t("{title} – Alidade", { title }) : "Alidade";
    remember({ title });
  };
  session.subscribe(() => editor.project === project && session.state.project.title !== current?.title && retitle());
  retitle();
  remember({ opened: Date.now() });
  await editor.updateComplete;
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

const notOpened = t("The project could not be opened");
const commands: Commands = {
  startNew: () => run(notOpened, async () => void (await show(unusedName()))),
  openFile: (file) => run(notOpened, async () => void (await show(unusedName(), file))),
  openSample: () => run(notOpened, showSample),
  openStored: (name) => run(notOpened, () => showOrStartNew(name)),
  current: () => current?.name,
};

editor.append(
  Object.assign(new ProjectMenu(), { slot: "menu", commands }),
  Object.assign(new SampleOffer(), { slot: "empty", commands }),
);
editor.addEventListener("viewchange", (event) => remember({ view: (event as CustomEvent<Shelved["view"]>).detail }));
addEventListener("beforeunload", (event) => {
  if (wouldLoseWork()) event.preventDefault();
});

// Each tab keeps its own project through a reload, by its address.
commands.openStored(
  new URLSearchParams(location.search).get("project") || (shelvedProjects()[0]?.name ?? FIRST_PROJECT),
);
