export { AlidadeChat } from "./chat/chat.ts";
export { AlidadeEditor } from "./editor/editor.ts";
