/** A name that every file system takes. */
export function fileName(name: string, extension: string): string {
  const safe = name.replace(/[\p{Cc}<>:"/\\|?*]+/gu, "_").replace(/^[. ]+|[. ]+$/g, "");
  return `${[...safe].slice(0, 100).join("") || "map"}.${extension}`;
}
