// What a chat shares with the code that is fetched on demand. esbuild makes a file for each set of such parts that
// reach a module, and each file is compressed alone. So every part imports something from here, and so reaches it all.

export { clock } from "../base/clock.ts";
export { errorOf, failure, LendhandError } from "../base/errors.ts";
export { newId } from "../base/ids.ts";
export { importAnew } from "../base/imports.ts";
export { snapshot } from "../base/json.ts";
export { languageOf } from "../base/language.ts";
export { Listeners } from "../base/listeners.ts";
export { make } from "../base/make.ts";
export { modalOver } from "../base/modal.ts";
export { parse, warnOnce } from "../base/schemas.ts";
export { sleep } from "../base/sleep.ts";
export { titled, titleFromName } from "../base/titles.ts";
export { REDACTED } from "../screen/copier.ts";
export { pageText } from "../screen/page-text.ts";
export { Redaction } from "../screen/redaction.ts";
export { fresh } from "../screen/results.ts";
export { isSecretLabel } from "../screen/secrets.ts";
export {
  answered,
  callOf,
  isCall,
  isOpen,
  lastAsked,
  localOf,
  mapCalls,
  noteCode,
  policyOf,
  textOf,
  turnsCalls,
  withLocal,
} from "../storage/messages.ts";
export { outcomeOf } from "../storage/outcome.ts";
export { recall, remember } from "../storage/tab-memory.ts";
export { addressOf, destinationOf, routePath } from "./addresses.ts";
export { described, MOST_ROUTES } from "./catalog.ts";
export { isCrowded } from "./help/given.ts";
export { ANY_SEARCH, NOWHERE } from "./pin.ts";
export { visible } from "./questions.ts";
export { ARRIVE_MS } from "./settling.ts";
