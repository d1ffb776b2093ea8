/** No measurement has more digits than this, so a float with more was computed. */
const MOST_GIVEN_DIGITS = 12;
const SHOWN_DIGITS = 7;

/** A float's text without the noise of its last digits. Its whole part stays, and so do two decimals at least. */
export function shortFloat(text: string): string {
  const [, whole, fraction] = /^-?(\d+)\.(\d+)$/.exec(text) ?? [];
  if (!fraction || `${whole}${fraction}`.replace(/^0+/, "").length <= MOST_GIVEN_DIGITS) return text;
  const digits = whole === "0" ? SHOWN_DIGITS : Math.max(SHOWN_DIGITS, whole.length + 2);
  return String(Number(Number(text).toPrecision(digits)));
}
