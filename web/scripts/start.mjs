// npm start
import { serve } from "./server.mjs";
import { buildBasemap } from "./steps/basemap.mjs";
import { installPackages } from "./steps/packages.mjs";
import { buildRust } from "./steps/rust.mjs";
import { buildSample } from "./steps/sample.mjs";
import { buildEditor, buildLibrary } from "./steps/web.mjs";
import { say } from "./support/command.mjs";
import { main } from "./support/main.mjs";

await main(async (settings) => {
  for (const step of [installPackages, buildRust, buildBasemap, buildSample, buildLibrary, buildEditor])
    await step(settings);
  const { url, moved } = await serve({ port: settings.port });
  if (moved) say("The port is taken, so another is used. The browser keeps a separate set of projects for each port.");
  console.log(`\nAlidade is running at ${url} (Ctrl+C stops it)`);
});
