// Serves the editor on loopback.
import { join } from "node:path";
import { editorConfig } from "./steps/web.mjs";
import { root } from "./support/paths.mjs";

// The browser keeps projects by origin, so the port should be the same from day to day.
const usualPort = 4326;

/** Connect-style handlers, `(request, response, next)`, that run before the files are served. */
const middleware = [];

/** Serves the built editor or, with `dev`, its sources. If the port is taken, the next free one is used. */
export async function serve({ port = usualPort, dev = false } = {}) {
  const vite = await import("vite");
  const mount = (server) => middleware.forEach((handler) => server.middlewares.use(handler));
  const listen = { host: "127.0.0.1", port, cors: false };
  const config = {
    configFile: join(root, editorConfig),
    logLevel: dev ? "info" : "warn",
    plugins: [{ name: "alidade:middleware", configureServer: mount, configurePreviewServer: mount }],
    server: listen,
    preview: listen,
  };
  const server = dev ? await (await vite.createServer(config)).listen() : await vite.preview(config);
  const used = server.httpServer.address().port;
  return { url: `http://127.0.0.1:${used}/`, moved: port !== 0 && used !== port, close: () => server.close() };
}
