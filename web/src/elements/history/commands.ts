import { History, Redo2, Undo2 } from "lucide";
import type { Feature } from "../desk/command.ts";
import type { Desk } from "../desk/desk.ts";
import type { Notice } from "../editor/notices.ts";
import { say, t } from "../i18n.ts";
import { isTouch } from "../touch.ts";

const lastTold = new WeakMap<Desk, Notice>();

/** A finger gets no tooltip to say what the button does, so it is told afterwards. */
async function travel(desk: Desk, way: "undo" | "redo", told: (change: string) => string): Promise<void> {
  const change = desk.state[way];
  await desk.project[way]();
  if (!change || !isTouch()) return;
  const [earlier, notice] = [lastTold.get(desk), { tone: "done", title: told(say(change)) } as const];
  if (earlier) desk.dismiss(earlier);
  lastTold.set(desk, notice);
  desk.notify(notice);
}

export const history: Feature = {
  commands(desk) {
    const { undo, redo } = desk.state;
    const load = async () => (await import("./history.ts")).HistoryPanel;
    const panel = { id: "history", label: t("History"), icon: History };
    return [
      {
        id: "undo",
        name: t("Undo"),
        label: undo ? t("Undo: {change}", { change: say(undo) }) : t("Undo"),
        icon: Undo2,
        group: "history",
        place: "icon",
        shortcuts: ["Mod+Z"],
        disabled: !undo,
        run: () =>
          desk.attempt(t("Nothing was undone"), () =>
            travel(desk, "undo", (change) => t("Undone: {change}", { change })),
          ),
      },
      {
        id: "redo",
        name: t("Redo"),
        label: redo ? t("Redo: {change}", { change: say(redo) }) : t("Redo"),
        icon: Redo2,
        group: "history",
        place: "icon",
        shortcuts: ["Mod+Shift+Z", "Mod+Y"],
        disabled: !redo,
        run: () =>
          desk.attempt(t("Nothing was redone"), () =>
            travel(desk, "redo", (change) => t("Redone: {change}", { change })),
          ),
      },
      {
        ...panel,
        detail: t("See who did what, and go back to any point"),
        group: "history",
        place: "icon",
        run: () => desk.open({ ...panel, place: "side", load }),
      },
    ];
  },
};
