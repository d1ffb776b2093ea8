export { AlidadeChat } from "./chat/chat.ts";
