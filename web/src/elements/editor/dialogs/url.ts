import { html } from "lit";
import type { AlidadeError } from "../../../api.ts";
import { textField } from "../../chat/fields.ts";
import { define } from "../../define.ts";
import { t } from "../../i18n.ts";
import { type Called, Dialog } from "./dialog.ts";

export interface Downloaded {
  files: File[];
  credits: string[];
}

/** Downloads a file. The caller imports it as if it had been dropped. */
export class UrlDialog extends Dialog<void, Downloaded> {
  #url = "";
  #credit = "";

  protected get heading(): string {
    return t("Add a file by URL");
  }

  protected get action(): string {
    return t("Download");
  }

  protected content() {
    const address = {
      id: "url",
      label: t("Address"),
      placeholder: "https://",
      isRequired: true,
      hint: t("The file itself, in any format that can be dropped on the map. A Shapefile has to be zipped."),
    };
    const credit = { id: "credit", label: t("Credit"), hint: t("Optional. Who made the data, and its licence.") };
    return html`
      ${textField(
        address,
        this.#url,
        this.setter((url) => (this.#url = url)),
      )}
      ${textField(
        credit,
        this.#credit,
        this.setter((text) => (this.#credit = text)),
      )}
    `;
  }

  protected async submit(): Promise<Downloaded> {
    try {
      const job = { tool: "download_file", args: { url: this.#url } };
      const { written, result } = (await this.session!.request({ job }, { signal: this.working?.signal })) as Called;
      return { files: written, credits: [this.#credit.trim() || (result.credit as string)] };
    } catch (error) {
      // Pressing Download again is then the approval.
      const { kind, server } = error as AlidadeError;
      if (kind === "redirected" && server) this.#url = server;
      throw error;
    }
  }
}

define("alidade-url-dialog", UrlDialog);
