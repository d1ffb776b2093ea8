import { existsSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { Failure, findOnPath, runPackage, say } from "../support/command.mjs";

const names = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"];

/** The path of a Chromium for the tests, or undefined. */
export async function findChromium() {
  const { ALIDADE_CHROMIUM, PROGRAMFILES, "PROGRAMFILES(X86)": programFiles32 } = process.env;
  if (ALIDADE_CHROMIUM) {
    if (existsSync(ALIDADE_CHROMIUM)) return ALIDADE_CHROMIUM;
    throw new Failure(`ALIDADE_CHROMIUM names ${ALIDADE_CHROMIUM}, which does not exist.`);
  }
  const { chromium } = await import("playwright-core");
  return [
    ...names.map(findOnPath),
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    PROGRAMFILES && join(PROGRAMFILES, "Google/Chrome/Application/chrome.exe"),
    programFiles32 && join(programFiles32, "Microsoft/Edge/Application/msedge.exe"),
    chromium.executablePath(),
  ].find((path) => path && existsSync(path));
}

export async function ensureChromium() {
  if (await findChromium()) return;
  say("Installing Playwright's Chromium...");
  await runPackage("playwright-core/cli.js", ["install", "--no-shell", "chromium"]).catch((error) =>
    say(error.message),
  );
  if (await findChromium()) return;
  const command = { darwin: "brew install --cask google-chrome", win32: "winget install Google.Chrome" }[
    process.platform
  ];
  throw new Failure(
    `Chromium could not be installed. Set ALIDADE_CHROMIUM to its path, or install it with: ${command ?? "sudo apt-get install chromium"}`,
  );
}
