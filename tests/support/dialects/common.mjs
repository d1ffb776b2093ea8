import { createHash } from "node:crypto";

/** What a real host answers with status 400. */
export class Refusal extends Error {}

export function demand(condition, message) {
  if (!condition) throw new Refusal(message);
}

export function sign(...values) {
  return createHash("sha256").update(JSON.stringify(values)).digest("hex").slice(0, 24);
}

/** The text in pieces of a few characters. */
export function pieces(text) {
  return text.match(/[^]{1,12}/gu) ?? [];
}

export function checkTools(tools) {
  for (const [name, schema] of tools) {
    demand(/^[\w-]{1,64}$/.test(name), `Invalid name '${name}': it must match ^[a-zA-Z0-9_-]{1,64}$.`);
    demand(tools.filter(([other]) => other === name).length === 1, `Names must be unique, and '${name}' is not.`);
    const isFlat = schema?.type === "object" && !["oneOf", "anyOf", "allOf"].some((key) => key in schema);
    demand(isFlat, `Invalid schema for '${name}': the root must be a plain object.`);
    JSON.stringify(schema, (key, value) => {
      demand(key !== "$ref" && (value?.type !== "array" || value.items), `Invalid schema for '${name}' at '${key}'.`);
      return value;
    });
  }
}

export function isJsonObject(text) {
  try {
    return JSON.parse(text).constructor === Object;
  } catch {
    return false;
  }
}
