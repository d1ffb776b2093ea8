// The public `Project`, in the session's commands.

import type { Answer, Command, Layer } from "../generated/protocol.ts";
import { agentOf } from "./agent.ts";
import type { LayerInfo, Project } from "./api.ts";
import { type RequestOptions, SESSION } from "./contract.ts";
import { refusal } from "./errors.ts";
import type { LiveSession } from "./session.ts";

export function projectOf(session: LiveSession): Project {
  const called = (command: Command, options?: RequestOptions) =>
    session.request(command, options) as Promise<Extract<Answer, { type: "called" }> & { written: File[] }>;
  const layers = (): LayerInfo[] => session.state.project.layers.map(layerInfo);

  const importFiles: Project["importFiles"] = async (
    given,
    { crs, swapAxes, dayFirst, decimalComma, encoding, asTable, oneLayer, signal } = {},
  ) => {
    const files = Array.from(given);
    if (files.length === 0 || !files.every((file) => typeof file?.arrayBuffer === "function")) {
      throw refusal("invalid_arguments", "importFiles takes a list of one or more File objects.");
    }
    const names = files.map((file) => file.name || "layer");
    const args = {
      names,
      crs,
      swap_axes: swapAxes,
      day_first: dayFirst,
      decimal_comma: decimalComma,
      encoding,
      as_table: asTable,
      one_layer: oneLayer,
    };
    const answer = await called({ job: { tool: "import_files", args } }, { attachments: files, signal });
    return { layers: answer.layers.map(layerInfo), notes: answer.notes.map((note) => note.text) };
  };

  const project: Project = {
    importFiles,
    layers: async () => {
      await session.request("sync");
      return layers();
    },
    exportLayer: async (layer, options) => {
      const { format, crs, fileName, fields, where, orderBy, geometry, members, layers, signal } = options ?? {};
      const args = {
        layer,
        format,
        crs,
        file_name: fileName,
        fields,
        where,
        order_by: orderBy,
        geometry,
        members,
        layers,
      };
      return (await called({ job: { tool: "export_layer", args } }, { signal })).written[0];
    },
    call: async (tool, args, options) => {
      const { result, written } = await called({ call: { tool, args: args ?? {} } }, { signal: options?.signal });
      return written.length > 0 ? { ...result, files: written } : result;
    },
    undo: async () => void (await session.request("undo")),
    redo: async () => void (await session.request("redo")),
    save: async (options) => (await called({ save: { history: options?.history ?? true } })).written[0],
    configure: (settings) => session.configure(settings),
    flush: () => session.flush(),
    close: () => session.close(),
    agent: agentOf(session, importFiles),
  };
  return Object.defineProperty(project, SESSION, { value: session });
}

function layerInfo({ id, name, data }: Layer): LayerInfo {
  const bbox = data.geometry?.extent?.bbox;
  return {
    id,
    name,
    features: data.rows,
    crs: data.geometry?.crs.id ?? null,
    bbox: bbox ? [...bbox] : null,
    fields: data.fields.map((field) => ({ name: field.name, type: field.type })),
  };
}
