import { css, html, LitElement, nothing } from "lit";
import { repeat } from "lit/directives/repeat.js";
import { Copy, FilePlus, FolderOpen, Pencil, Trash2, X } from "lucide";
import { closeDialog, iconButton, modal } from "../../src/elements/chat/parts.ts";
import { dialogStyles } from "../../src/elements/chat/styles/dialogs.ts";
import { formatTime, t } from "../../src/elements/i18n.ts";
import { icon } from "../../src/elements/icons.ts";
import { theme } from "../../src/elements/theme.ts";
import type { Projects } from "./commands.ts";
import { type Shelved, shelvedProjects, titleOf } from "./shelf.ts";

/** A dialog of every project that this browser keeps. */
export class ProjectList extends LitElement {
  static override properties = { renaming: { state: true }, isBusy: { state: true } };
  projects!: Projects;
  declare private renaming?: string;
  declare private isBusy?: boolean;

  static override styles = [
    theme,
    dialogStyles,
    css`
      h2 {
        flex: 1;
      }
      .sheet ul.content {
        margin: 0;
        padding: 8px 12px 8px 10px;
        list-style: none;
      }
      li {
        display: flex;
        align-items: center;
        min-height: 52px;
      }
      li .square {
        color: var(--muted);
      }
      button.open {
        display: grid;
        flex: 1;
        gap: 0;
        justify-content: stretch;
        min-width: 0;
        padding: 5px 9px;
        text-align: start;
      }
      .open .small {
        font-weight: 400;
      }
      input {
        flex: 1;
        margin-right: 8px;
      }
      progress {
        flex: none;
        border-radius: 0;
      }
      p {
        padding: 0 20px 12px;
      }
    `,
  ];

  protected override render() {
    const { projects } = this;
    const leaving = (run: () => void) => (event: Event) => {
      closeDialog(event);
      run();
    };
    const row = (project: Shelved) => {
      const [{ name, opened }, title] = [project, titleOf(project)];
      const isOpen = name === projects.current();
      const face = html`<button class="quiet open" @click=${leaving(() => isOpen || projects.openStored(name))}>
        <span class="truncate">${title}</span>
        <span class="small muted">${isOpen ? t("Open now") : formatTime(opened)}</span>
      </button>`;
      return html`<li>
        ${this.renaming === name ? this.#titleField(project) : face}
        ${iconButton(Pencil, t("Rename {title}", { title }), () => (this.renaming = name))}
        ${iconButton(Copy, t("Duplicate {title}", { title }), () => this.#wait(projects.duplicate(project)))}
        ${iconButton(Trash2, t("Delete {title}", { title }), () => this.#wait(projects.delete(project)))}
      </li>`;
    };
    return html`<dialog class="sheet" aria-labelledby="heading" ${modal()} @close=${() => this.remove()}>
      <header>
        <h2 id="heading">${t("Projects")}</h2>
        ${iconButton(X, t("Close"), closeDialog)}
      </header>
      <ul class="content">
        ${repeat(shelvedProjects(), ({ name }) => name, row)}
      </ul>
      <p class="small muted">
        ${t("Projects are kept in this browser only. To keep one safe or take it elsewhere, open it and save it to a file.")}
      </p>
      ${this.isBusy ? html`<progress aria-label=${t("Working")}></progress>` : nothing}
      <footer>
        <button @click=${leaving(projects.openFile)}>${icon(FolderOpen)}${t("Open a saved file")}</button>
        <button class="primary" @click=${leaving(projects.startNew)}>${icon(FilePlus)}${t("New project")}</button>
      </footer>
    </dialog>`;
  }

  protected override updated(): void {
    const input = this.renderRoot.querySelector("input");
    if (!input || input === this.shadowRoot?.activeElement) return;
    input.select();
    input.focus();
  }

  #titleField(project: Shelved) {
    const finish = (event: Event) => {
      const title = (event.target as HTMLInputElement).value.trim();
      if (this.renaming !== project.name) return;
      this.renaming = undefined;
      if (title && title !== project.title) this.#wait(this.projects.rename(project, title));
    };
    const key = (event: KeyboardEvent) => {
      if (event.isComposing || (event.key !== "Enter" && event.key !== "Escape")) return;
      event.preventDefault();
      if (event.key === "Escape") this.renaming = undefined;
      (event.target as Element).closest("li")?.querySelector("button")?.focus();
    };
    return html`<input aria-label=${t("New title")} .value=${project.title} @blur=${finish} @keydown=${key} />`;
  }

  #wait(work: Promise<void>): void {
    this.isBusy = true;
    void work.then(() => {
      this.isBusy = false;
      this.requestUpdate();
    });
  }
}

customElements.define("alidade-project-list", ProjectList);
