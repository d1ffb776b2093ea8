/** Why there is no page. `web/http.rs` and `data/download.rs` in `crate/tools` have the sentence for each. */
export type FailureCode =
  | "forbidden"
  | "forbidden_redirect"
  | "hidden_redirect"
  | "no_proxy"
  | "not_approved"
  | "not_public"
  | "not_text"
  | "proxy"
  | "rate_limit"
  | "redirect"
  | "redirect_loop"
  | "status"
  | "timeout"
  | "too_large"
  | "unknown_host"
  | "unreachable"
  | "unreadable";

export interface Failure {
  failure: FailureCode;
  detail: string;
}

export class Failed extends Error {
  constructor(
    readonly failure: FailureCode,
    readonly detail = "",
  ) {
    super(failure);
  }
}

/** The shortest true name of a network error: Node's code where there is one. */
export function causeOf(error: unknown): string {
  const { cause, code, message } = Object(error) as { cause?: { code?: unknown }; code?: unknown; message?: unknown };
  return [code, cause?.code, message].find((name) => typeof name === "string")?.slice(0, 200) ?? "no reason given";
}
