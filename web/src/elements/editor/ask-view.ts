import type { ViewRequest } from "../../../generated/protocol.ts";
import type { Session } from "../../contract.ts";

/** For the requests that the view worker answers in JSON. */
export async function askView<Answer>(session: Session, request: ViewRequest): Promise<Answer> {
  return JSON.parse(new TextDecoder().decode(await session.view(request))) as Answer;
}
