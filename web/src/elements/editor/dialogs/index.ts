// Loaded when the first of them is opened.
import type { Project } from "../../../api.ts";
import { BackgroundDialog } from "./background.ts";
import { CrsDialog } from "./crs.ts";
import { ExportDialog } from "./export.ts";
import { GeocodeDialog } from "./geocode.ts";
import { ImportDialog } from "./import.ts";
import { OsmDialog } from "./osm.ts";
import { PlaceDialog } from "./place.ts";
import { UrlDialog } from "./url.ts";

/** Each shows a dialog inside `parent`, and gives its result, or nothing if the person gave up. */
export function dialogsIn(parent: ParentNode, project: Project) {
  const opener =
    <Given, Result>(Kind: new () => { show(parent: ParentNode, project: Project, given: Given): Result }) =>
    (given: Given) =>
      new Kind().show(parent, project, given);
  return {
    background: opener(BackgroundDialog),
    crs: opener(CrsDialog),
    export: opener(ExportDialog),
    geocode: opener(GeocodeDialog),
    import: opener(ImportDialog),
    osm: opener(OsmDialog),
    place: opener(PlaceDialog),
    url: opener(UrlDialog),
  };
}
