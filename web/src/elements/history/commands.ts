import { History, Redo2, Undo2 } from "lucide";
import type { Feature } from "../desk/command.ts";
import type { Desk } from "../desk/desk.ts";
import type { Notice } from "../editor/notices.ts";
import { say, t } from "../i18n.ts";
import { isTouch } from "../touch.ts";

let lastTold: Notice | undefined;

/** A finger gets no tooltip to say what the button does, so it is told afterwards. */
function tell(desk: Desk, title: string): void {
  if (!isTouch()) return;
  if (lastTold) desk.dismiss(lastTold);
  desk.notify((lastTold = { tone: "done", title }));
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
          desk.attempt(t("Nothing was undone"), async (project) => {
            const change = desk.state.undo;
            await project.undo();
            if (change) tell(desk, t("Undone: {change}", { change: say(change) }));
          }),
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
          desk.attempt(t("Nothing was redone"), async (project) => {
            const change = desk.state.redo;
            await project.redo();
            if (change) tell(desk, t("Redone: {change}", { change: say(change) }));
          }),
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
