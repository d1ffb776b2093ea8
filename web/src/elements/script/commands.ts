import { Braces } from "lucide";
import type { Feature } from "../desk/command.ts";
import { t } from "../i18n.ts";

export const script: Feature = {
  commands(desk) {
    const load = async () => (await import("./console.ts")).ScriptConsole;
    const run = () => desk.open({ id: "script", label: t("Script"), icon: Braces, place: "dock", load });
    const detail = t("Run JavaScript on your layers");
    return [{ id: "script", label: t("Script console"), detail, keywords: t("code program"), icon: Braces, run }];
  },
};
