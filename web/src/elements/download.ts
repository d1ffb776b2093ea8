/** Hands a file to the browser to save. */
export function download(file: File): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  // Some browsers read the address only once the person has chosen a folder.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
