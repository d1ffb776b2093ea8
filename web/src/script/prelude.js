// Runs inside the sandbox, before the script. It has no more power than the script: the host checks every call.

/** Defines the script's functions, and returns the way to start it. */
export function prepare(host) {
  const { parse, stringify } = JSON;
  /** Characters of features that go to the host at once. */
  const PAGE = 1 << 20;

  // JSON would turn NaN into null and a Map into {} without a word.
  const plain = (_, value) => {
    if (typeof value === "bigint" || (typeof value === "number" && !isFinite(value))) return String(value);
    if (value instanceof Map) return Object.fromEntries(value);
    return value instanceof Set ? [...value] : value instanceof Error ? String(value) : value;
  };
  const show = (value) =>
    typeof value === "object" && !(value instanceof Error) ? stringify(value, plain) : String(value);

  function call(name, args, text = "") {
    const reply = parse(host(name, stringify(args), text));
    if ("error" in reply) throw new Error(reply.error);
    return reply.value;
  }

  function eachFeature(layer, options) {
    const source = call("open", { layer, crs: options?.crs });
    return (function* () {
      for (let from = 0, page; (page = call("read", { source, from })?.features); from += page.length) yield* page;
    })();
  }

  function writeLayer(name, features, options) {
    const all = features?.type === "FeatureCollection" ? features.features : features;
    if (typeof all !== "object" || !all?.[Symbol.iterator])
      throw new TypeError("writeLayer takes a name and a list of features.");
    const target = call("begin", { name });
    let [page, size, count] = [[], 0, 0];
    const flush = () => {
      if (page.length > 0) call("append", { target }, page.join(",").toWellFormed());
      [page, size] = [[], 0];
    };
    for (const feature of all) {
      count++;
      if (typeof feature !== "object" || !feature || !("geometry" in feature || "properties" in feature)) {
        throw new TypeError(`Item ${count} is not a feature: it needs geometry, properties or both.`);
      }
      const text = stringify({ type: "Feature", id: undefined, geometry: null, properties: {}, ...feature });
      page.push(text);
      if ((size += text.length) > PAGE) flush();
    }
    flush();
    return call("finish", { target, crs: options?.crs });
  }

  function writeFile(name, content) {
    if (typeof content === "string") call("file", { name }, content.toWellFormed().replaceAll("\0", "\ufffd"));
    else if (content instanceof Uint8Array) call("file", { name, bytes: true }, content.join(","));
    else throw new TypeError("writeFile takes a name and a string or a Uint8Array.");
  }

  const log = (...values) => void host("log", stringify(values.map(show).join(" ").slice(0, 2000)), "");
  BigInt.prototype.toJSON = function () {
    return String(this);
  };
  Object.assign(globalThis, {
    listLayers: () => call("layers", {}),
    readLayer: (layer, options) => [...eachFeature(layer, options)],
    eachFeature,
    runAlgorithm: (algorithm, params, output) => call("algorithm", { algorithm, params, output }),
    writeLayer,
    writeFile,
    console: { log, info: log, warn: log, error: log, debug: log },
  });

  return async (script) => {
    let ending;
    try {
      ending = stringify({ result: await script() }, plain);
    } catch (error) {
      ending = stringify({ thrown: { message: show(error), stack: String(error?.stack) } });
    }
    host("end", ending, "");
  };
}
