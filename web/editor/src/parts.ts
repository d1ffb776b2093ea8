// What the app adds to the editor: the projects menu, the offer of the sample, and its own dialogs.
import { css, html, LitElement } from "lit";
import { Check, ChevronDown, Map as MapIcon, Sparkles } from "lucide";
import type { Desk } from "../../src/elements/desk/desk.ts";
import { commandsOf } from "../../src/elements/desk/registry.ts";
import type { MapView } from "../../src/elements/editor/map-view.ts";
import "../../src/elements/editor/menu.ts";
import type { Action } from "../../src/elements/editor/menu.ts";
import { formatTime, t } from "../../src/elements/i18n.ts";
import { icon } from "../../src/elements/icons.ts";
import { theme } from "../../src/elements/theme.ts";
import { appearanceCommands } from "./appearance.ts";
import { projectCommands, type Projects } from "./commands.ts";
import { languageCommands } from "./language.ts";
import { offlineCommands } from "./offline/commands.ts";
import { type Shelved, shelvedProjects, titleOf } from "./shelf.ts";

const MOST_RECENT = 5;

/** The editor keeps its desk from hosts, but this app is built from the same sources. */
export function deskOf(editor: Element | null): Desk | undefined {
  return editor?.shadowRoot?.querySelector<MapView>("alidade-map-view")?.desk;
}

export class ProjectMenu extends LitElement {
  projects!: Projects;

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
    const { projects } = this;
    const recent = (project: Shelved): Action => ({
      label: titleOf(project),
      detail: formatTime(project.opened),
      icon: project.name === projects.current() ? Check : MapIcon,
      run: () => projects.openStored(project.name),
    });
    const desk = deskOf(this.parentElement);
    const ofEditor = (wanted: string) => (desk ? commandsOf(desk).filter(({ id }) => id === wanted) : []);
    const groups = [
      [...projectCommands(projects), ...ofEditor("save"), ...ofEditor("print")],
      shelvedProjects().slice(0, MOST_RECENT).map(recent),
      desk
        ? [...appearanceCommands(desk), ...languageCommands(desk), ...ofEditor("shortcuts"), ...offlineCommands(desk)]
        : [],
    ];
    return html`
      <alidade-menu label=${t("Projects")} .groups=${groups} @click=${() => this.requestUpdate()}>
        <img src="icon.svg" alt="" />${icon(ChevronDown, "muted")}
      </alidade-menu>
    `;
  }
}

export class SampleOffer extends LitElement {
  projects!: Projects;

  static override styles = theme;

  protected override render() {
    return html`<button @click=${() => this.projects.openSample()}>
      ${icon(Sparkles)} ${t("Try the sample project")}
    </button>`;
  }
}

class Question extends LitElement {
  content!: { title: string; text: string; choices: string[]; isGrave: boolean; answer(choice: number): void };

  static override styles = [
    theme,
    css`
      p {
        margin: 10px 0 18px;
      }
    `,
  ];

  protected override render() {
    const { title, text, choices, isGrave, answer } = this.content;
    const button = (label: string, at: number) => {
      const last = at === choices.length - 1;
      const look = !last ? "" : isGrave ? "primary danger" : "primary";
      return html`<button class=${look} ?autofocus=${isGrave ? at === 0 : last} @click=${() => answer(at)}>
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

/** Gives the place of the chosen button. Escape chooses the first. If `isGrave`, the last cannot be undone. */
export async function ask(title: string, text: string, choices = [t("OK")], isGrave = false): Promise<number> {
  const question = new Question();
  const choice = await new Promise<number>((answer) => {
    question.content = { title, text, choices, isGrave, answer };
    document.body.append(question);
  });
  question.remove();
  return choice;
}

customElements.define("alidade-project-menu", ProjectMenu);
customElements.define("alidade-sample-offer", SampleOffer);
customElements.define("alidade-question", Question);
