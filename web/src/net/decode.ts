// What a response's Content-Type, in lower case, says of its bytes.

/** Servers often send CSV and GeoJSON with no type or as plain bytes, so those get the benefit of the doubt. */
export function isText(type: string): boolean {
  return /^\s*($|text\/|[\w.-]+\/([\w.-]+\+)?(json|xml|csv|javascript|(x-)?ndjson|yaml|octet-stream)\b|.*ogc\.)/.test(
    type,
  );
}

export function isHtml(type: string, text: string): boolean {
  return type === "" ? /^\s*<(!doctype html|html)/i.test(text) : /^[^;]*html/.test(type);
}

/** In the encoding that the header names, else the one that the document names, else UTF-8. */
export function decode(bytes: Uint8Array, type: string): string {
  const start = new TextDecoder().decode(bytes.subarray(0, 1024));
  const named =
    /charset\s*=\s*["']?([\w:.-]+)/.exec(type) ??
    /<(?:meta[^>]*charset|\?xml[^>]*encoding)\s*=\s*["']?(?!utf-16)([\w:.-]+)/i.exec(start);
  try {
    // Streaming drops a character that the size limit split.
    return new TextDecoder(named?.[1]).decode(bytes, { stream: true });
  } catch {
    // Browsers ignore a label that they do not know, so pages carry such labels unnoticed.
    return new TextDecoder().decode(bytes);
  }
}
