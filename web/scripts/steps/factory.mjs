// wasm-bindgen's glue keeps one instance in its variables. Recovery from a trap and two projects on a page need more,
// so the glue (in its `no-modules` form, a plain script) becomes the body of a function.

export function factoryScript(glue) {
  return `export async function instantiate(module) {
${glue}
const { memory } = await wasm_bindgen({ module_or_path: module });
const { initSync, ...bindings } = wasm_bindgen;
return { ...bindings, memory };
}
`;
}

export function factoryTypes(glueTypes) {
  const names = [...glueTypes.matchAll(/^\s*export (?:class|enum|interface|type) (\w+)/gm)].map((match) => match[1]);
  return `${glueTypes}
${names.map((name) => `export type ${name} = wasm_bindgen.${name};`).join("\n")}
export type Bindings = Omit<typeof wasm_bindgen, "initSync"> & { memory: WebAssembly.Memory };
/** A new instance that shares nothing with any other. */
export function instantiate(module: WebAssembly.Module): Promise<Bindings>;
export {};
`;
}
