import { npm } from "../support/command.mjs";
import { cachedStep } from "../support/step.mjs";

/** This runs first, so the scripts import packages only with `import()`, when they need them. */
export function installPackages() {
  const inputs = ["package.json", "package-lock.json"];
  // An outer npm command hands its own settings down, such as --global or --dry-run.
  const args = ["install", "--include=dev", "--no-save", "--ignore-scripts", "--global=false", "--dry-run=false"];
  return cachedStep("Installing npm packages", { inputs, outputs: ["node_modules/.package-lock.json"] }, () =>
    npm([...args, "--loglevel=error"]),
  );
}
