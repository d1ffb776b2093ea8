// What the app adds to the editor: the projects menu, the offer of the sample, and its own dialogs.
import { css, html, LitElement } from "lit";
import { Check, ChevronDown, FilePlus, FolderOpen, Map as MapIcon, Sparkles } from "lucide";
import "../../src/elements/editor/menu.ts";
import type { Action } from "../../src/elements/editor/menu.ts";
import { formatTime, t } from "../../src/elements/i18n.ts";
import { icon } from "../../src/elements/icons.ts";
import { theme } from "../../src/elements/theme.ts";
import { shelvedProjects } from "./shelf.ts";

export interface Commands {
  startNew(): void;
  openFile(file: File): void;
  openSample(): void;
  openStored(name: string): void;
  current(): string | undefined;
}

export class ProjectMenu extends LitElement {
  commands!: Commands;

  static override styles = [
    theme,
    css`
      img {
        width: 26px;
        height: 26px;
      }
    `,
  ];

  protected override render() {
    const { commands } = this;
    const stored = shelvedProjects().map(({ name, title, opened }) => ({
      label: title || t("Untitled map"),
      detail: formatTime(opened),
      icon: name === commands.current() ? Check : MapIcon,
      run: () => commands.openStored(name),
    }));
    const groups: Action[][] = [
      [
        { label: t("New project"), icon: FilePlus, run: commands.startNew },
        { label: t("Open a saved file"), icon: FolderOpen, run: () => this.renderRoot.querySelector("input")?.click() },
        { label: t("Open the sample project"), icon: Sparkles, run: commands.openSample },
      ],
      stored,
    ];
    const chosen = (event: Event) => {
      const input = event.target as HTMLInputElement;
      if (input.files?.[0]) commands.openFile(input.files[0]);
      input.value = "";
    };
    return html`
      <alidade-menu label=${t("Projects")} .groups=${groups} @click=${() => this.requestUpdate()}>
        <img src="icon.svg" alt="" />${icon(ChevronDown, "muted")}
      </alidade-menu>
      <input type="file" hidden @change=${chosen} />
    `;
  }
}

export class SampleOffer extends LitElement {
  commands!: Commands;

  static override styles = theme;

  protected override render() {
    return html`<button @click=${() => this.commands.openSample()}>
      ${icon(Sparkles)} ${t("Try the sample project")}
    </button>`;
  }
}

class Question extends LitElement {
  content!: { title: string; text: string; choices: string[]; answer(choice: number): void };

  static override styles = [
    theme,
    css`
      p {
        margin: 10px 0 18px;
      }
    `,
  ];

  protected override render() {
    const { title, text, choices, answer } = this.content;
    const button = (label: string, at: number) => {
      const last = at === choices.length - 1;
      return html`<button class=${last ? "primary" : ""} ?autofocus=${last} @click=${() => answer(at)}>
        ${label}
      </button>`;
    };
    return html`<dialog aria-labelledby="title" @close=${() => answer(0)}>
      <h2 id="title">${title}</h2>
      <p class="muted">${text}</p>
      <footer>${choices.map(button)}</footer>
    </dialog>`;
  }

  protected override firstUpdated(): void {
    this.renderRoot.querySelector("dialog")?.showModal();
  }
}

/** Gives the place of the chosen button. Escape chooses the first. */
export async function ask(title: string, text: string, choices = [t("OK")]): Promise<number> {
  const question = new Question();
  const choice = await new Promise<number>((answer) => {
    question.content = { title, text, choices, answer };
    document.body.append(question);
  });
  question.remove();
  return choice;
}

customElements.define("alidade-project-menu", ProjectMenu);
customElements.define("alidade-sample-offer", SampleOffer);
customElements.define("alidade-question", Question);
