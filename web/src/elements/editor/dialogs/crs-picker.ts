import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import type { Project } from "../../../api.ts";
import { field, valueOf } from "../../chat/fields.ts";
import { Listbox } from "../../chat/listbox.ts";
import { Part } from "../../chat/parts.ts";
import { define } from "../../define.ts";
import { t } from "../../i18n.ts";
import { causeOf, kindOf } from "../notices.ts";

interface System {
  crs: string;
  name: string;
  area: string;
  deprecated?: boolean;
}

const TYPING_PAUSE_MS = 200;

/** What needs no search: a code, WKT or a PROJ string. */
function systemIn(text: string): string | undefined {
  if (/^\d{4,6}$/.test(text)) return `EPSG:${text}`;
  return /^([a-z]+:\w+$|[A-Z_]+\[|\+proj=|\{)/i.test(text) ? text : undefined;
}

/** A coordinate system by name, place or code. Fires `pick` with it, or with "" while the text names none. */
class CrsPicker extends Part {
  static override properties = {
    project: { attribute: false },
    value: {},
    label: {},
    placeholder: {},
    required: { type: Boolean },
  };
  declare project: Project;
  declare value: string;
  declare label: string;
  declare placeholder?: string;
  declare required: boolean;

  #text = "";
  /** The value that the text stands for. */
  #picked = "";
  #hint?: string;
  #search?: AbortController;
  readonly #list = new Listbox(this, "systems", ({ name, detail }) => {
    const [code] = detail.split(" ");
    this.#text = `${name} (${code})`;
    this.#pick(code);
  });

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#search?.abort();
  }

  protected override willUpdate(): void {
    if (this.value !== this.#picked) this.#text = this.#picked = this.value;
  }

  protected override render() {
    const list = this.#list;
    const input = html`<input
        id="crs"
        role="combobox"
        autocomplete="off"
        spellcheck="false"
        aria-autocomplete="list"
        aria-controls=${list.id}
        aria-expanded=${list.isOpen}
        aria-activedescendant=${list.activeId}
        aria-describedby="crs-hint"
        placeholder=${this.placeholder ?? nothing}
        ?required=${this.required}
        .value=${live(this.#text)}
        @input=${(event: Event) => this.#typed(valueOf(event))}
        @keydown=${(event: KeyboardEvent) => list.press(event)}
      />${list.render(t("Matches"))}`;
    const hint = this.#hint ?? t("Search by name or country, or give an EPSG code.");
    return field({ id: "crs", label: this.label, hint }, input);
  }

  protected override updated(): void {
    const isVague = this.#text.trim() !== "" && this.#picked === "";
    this.querySelector("input")?.setCustomValidity(isVague ? t("Choose a coordinate system from the list.") : "");
  }

  #pick(system: string): void {
    this.#search?.abort();
    const isNew = system !== this.#picked;
    [this.value, this.#picked, this.#hint] = [system, system, undefined];
    if (isNew) this.dispatchEvent(new CustomEvent("pick", { detail: system }));
    this.requestUpdate();
  }

  #typed(text: string): void {
    const query = (this.#text = text).trim();
    const system = systemIn(query);
    this.#pick(system ?? "");
    if (query.length < 2 || (system && !/^\d+$/.test(query))) return this.#list.close();
    const { signal } = (this.#search = new AbortController());
    setTimeout(() => signal.aborted || void this.#find(query, signal), TYPING_PAUSE_MS);
  }

  async #find(query: string, signal: AbortSignal): Promise<void> {
    try {
      const { systems } = (await this.project.call("search_crs", { query }, { signal })) as { systems: System[] };
      if (signal.aborted) return;
      const choice = ({ crs, name, area, deprecated }: System) => ({
        name,
        detail: [crs, deprecated && t("deprecated"), area].filter(Boolean).join(" · "),
      });
      this.#hint = systems.length === 0 ? t("No coordinate system has that name.") : undefined;
      this.#list.show(systems.map(choice));
    } catch (error) {
      if (kindOf(error) === "cancelled") return;
      this.#hint = causeOf(error);
      this.#list.close();
    }
  }
}

define("alidade-crs-picker", CrsPicker);

export function crsPicker(
  project: Project,
  options: { label: string; placeholder?: string; isRequired?: boolean },
  value: string,
  change: (value: string) => void,
) {
  return html`<alidade-crs-picker
    .project=${project}
    .value=${value}
    .label=${options.label}
    .placeholder=${options.placeholder}
    .required=${!!options.isRequired}
    @pick=${(event: CustomEvent<string>) => change(event.detail)}
  ></alidade-crs-picker>`;
}

/** WKT is too long to show, and starts with its name. */
export function shortName(crs: string): string {
  return /^\w+\["([^"]+)"/.exec(crs)?.[1] ?? crs;
}
