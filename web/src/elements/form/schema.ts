// What a form needs to know of an algorithm's params. One name means one idea in every algorithm, so names say the rest.
import type { Layer } from "../../../generated/protocol.ts";

export interface Schema {
  type: "string" | "number" | "integer" | "boolean" | "array" | "object";
  description?: string;
  enum?: string[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  minimum?: number;
  maximum?: number;
}

export type Takes = "rows" | "geometry" | "points" | "lines" | "polygons";

/** The answer of `describe_algorithm`. */
export interface Described {
  name: string;
  description: string;
  params: Schema;
  /** The params that name layers, the main one first. */
  layers: Record<string, Takes>;
  /** For each param that names fields, the param of their layer. */
  fields_of: Record<string, string>;
  /** Markdown. */
  details: string;
}

export type Params = Record<string, unknown>;

const EXPRESSIONS = ["where", "expression", "aggregates", "order_by", "distance_by"];
const NUMERIC_FIELDS = ["sum", "mean", "weight"];
/** Left out, these are not simply false. */
const THREE_WAY = ["geometry", "all"];

export const isExpression = (name: string) => EXPRESSIONS.includes(name);
export const isCrs = (name: string) => name === "crs" || name.endsWith("_crs");
export const isDistance = (name: string) => name.endsWith("_m");
export const isThreeWay = (name: string) => THREE_WAY.includes(name);

export function fits({ data: { geometry } }: Layer, takes: Takes): boolean {
  if (takes === "rows" || !geometry) return takes === "rows";
  if (takes === "geometry" || geometry.kinds.length === 0) return true;
  const wanted = { points: /point|collection/i, lines: /line|collection/i, polygons: /polygon|collection/i }[takes];
  return geometry.kinds.some((kind) => wanted.test(kind));
}

export function fieldsFor(name: string, layer?: Layer): Layer["data"]["fields"] {
  const fields = layer?.data.fields ?? [];
  return NUMERIC_FIELDS.includes(name) ? fields.filter(({ type }) => /^(int|float)/.test(type)) : fields;
}

/** The layer whose fields a param names, or an expression can use. */
export function layerParamOf({ layers, fields_of: fieldsOf }: Described, name: string): string {
  return fieldsOf[name] ?? (name === "aggregates" && "target" in layers ? "target" : Object.keys(layers)[0]);
}

/** Fills in each layer that there is no doubt of, starting from `preferred`, and a first row of each required list. */
export function firstParams(algorithm: Described, layers: Layer[], preferred?: string): Params {
  const { properties = {}, required = [] } = algorithm.params;
  const params: Params = {};
  for (const name of required) {
    const { type, items } = properties[name];
    if (name in algorithm.layers && type === "string") {
      const free = layers.filter((layer) => fits(layer, algorithm.layers[name]));
      const [only, other] = free.filter(({ id }) => !Object.values(params).includes(id));
      const isPreferred = free.some(({ id }) => id === preferred) && !Object.values(params).includes(preferred);
      params[name] = isPreferred ? preferred : other ? undefined : only?.id;
    } else if (items?.type === "object" || (items && isExpression(name))) params[name] = [undefined];
  }
  return params;
}

/** Without all that was left blank. */
export function filled(value: unknown): unknown {
  if (Array.isArray(value)) {
    const items = value.map(filled).filter((item) => item !== undefined);
    return items.length > 0 ? items : undefined;
  }
  if (typeof value !== "object" || value === null) return value === "" ? undefined : value;
  const members = Object.entries(value).map(([name, member]) => [name, filled(member)] as const);
  const given = members.filter(([, member]) => member !== undefined);
  return given.length > 0 ? Object.fromEntries(given) : undefined;
}

/** Whether everything that is required is there. */
export function isComplete(value: unknown, { items, required = [], properties = {} }: Schema): boolean {
  if (Array.isArray(value)) return value.every((item) => isComplete(item, items!));
  const members = (value ?? {}) as Params;
  return required.every((name) => members[name] !== undefined && isComplete(members[name], properties[name]));
}

export function quoted(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}
