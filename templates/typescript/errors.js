export { CatalogError, create } from "./runtime/error.js";
export { parse, raiseForError } from "./runtime/parse.js";
export { readCost } from "./runtime/replies.js";
export { retryDelay } from "./runtime/retry.js";
export { codeNames as CODES } from "./runtime/tables.js";
