// All that runs a call or reports on one. It is fetched when the model first makes a call.

export { Visit } from "../lending/visit.ts";
export { reportChange } from "../transport/changes.ts";
export { answerOpenCalls } from "./arrival.ts";
export { Step } from "./step.ts";
