export { newSandbox } from "../script/sandbox.ts";
