// npm run dev: the editor from its sources, reloaded as they change.
import { serve } from "./server.mjs";
import { buildBasemap } from "./steps/basemap.mjs";
import { installPackages } from "./steps/packages.mjs";
import { buildRust } from "./steps/rust.mjs";
import { buildSample } from "./steps/sample.mjs";
import { buildLibrary } from "./steps/web.mjs";
import { main } from "./support/main.mjs";

await main(
  async (settings) => {
    for (const step of [installPackages, buildRust, buildBasemap, buildSample, buildLibrary]) await step(settings);
    const { url } = await serve({ port: settings.port, dev: true });
    console.log(`\nAlidade is running from its sources at ${url}`);
    console.log("After a change to Rust, run: npm run build -- rust --quick");
  },
  () => "quick",
);
