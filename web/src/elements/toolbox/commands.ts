import { Wrench } from "lucide";
import type { Feature } from "../desk/command.ts";
import type { Desk, Panel } from "../desk/desk.ts";
import { t } from "../i18n.ts";
import type { Toolbox } from "./toolbox.ts";

export function toolboxPanel(): Panel<Toolbox> {
  const load = async () => (await import("./toolbox.ts")).Toolbox;
  return { id: "toolbox", label: t("Toolbox"), icon: Wrench, place: "side", load };
}

export function openAlgorithm(desk: Desk, name: string): void {
  desk.open(toolboxPanel(), (toolbox) => toolbox.choose(name));
}

export const toolbox: Feature = {
  commands(desk) {
    const panel = toolboxPanel();
    const { id, label, icon } = panel;
    return [{ id, label, icon, detail: t("Every algorithm, by kind"), place: "button", run: () => desk.open(panel) }];
  },
};
