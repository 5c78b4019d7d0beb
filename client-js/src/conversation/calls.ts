// All that runs a call. It is fetched when the model first makes a call.

export { Visit } from "../lending/visit.ts";
export { answerOpenCalls } from "./arrival.ts";
export { Step } from "./step.ts";
