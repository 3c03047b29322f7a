// One request on a server: its id, its credits, and what its failure is sent as.

import { settings } from "./catalog.js";
import { CatalogError, create, wasParsed } from "./error.js";
import { record, text } from "./replies.js";
import { hasField, specs } from "./tables.js";

/** @import * as wire from "./types.js" */
/** @typedef {(error: unknown, requestId: string) => void} Log */

/** The header that takes the id from the HTTP layer to the adapter. No client can know its name. */
export const REQUEST_ID = `x-request-id-${Math.random().toString(36).slice(2)}`;

const NO_HEADERS = { get: () => null };

/** @type {Log} */
export const logCrash = (error, requestId) =>
  console.error(`Crash in request ${requestId}:`, error);

/** @implements {wire.Call} */
export class Call {
  /** @type {any} */
  caller;
  charged = 0;
  refunded = 0;
  /**
   * How the tool's handler ended, once it has.
   * @type {{ returned: any } | { thrown: unknown } | undefined}
   */
  outcome;
  /** Whether the tool was unknown or its arguments bad, so that it never ran. */
  skipped = false;
  #refundable = 0;
  #ledger;

  /**
   * @param {Record<string, unknown> | undefined} params Those of a tool call.
   * @param {any} context
   * @param {wire.Ledger | undefined} ledger
   * @param {Log} log
   */
  constructor(params, context, ledger, log) {
    this.context = context;
    this.headers = context.http?.req?.headers ?? NO_HEADERS;
    this.requestId = this.headers.get(REQUEST_ID) ?? crypto.randomUUID();
    this.named = text(params?.name) !== undefined;
    this.tool = params ? text(params.name) || "?" : "";
    this.arguments = record(params?.arguments);
    this.log = log;
    this.#ledger = ledger;
  }

  /** @param {number} credits */
  async charge(credits) {
    if (!this.#ledger) throw new Error("charging needs install(server, { ledger })");
    if (!(credits >= 0)) throw new RangeError(`cannot charge ${credits} credits`);
    const taken = counted(await this.#ledger.charge(this, credits));
    this.charged += taken;
    this.#refundable += taken;
    return taken;
  }

  async refund(credits = Infinity) {
    const due = Math.min(credits, this.#refundable);
    if (!this.#ledger || !(due > 0)) return 0;
    // Taken off first, so that a ledger that fails halfway is not asked a second time.
    this.#refundable -= due;
    const given = counted(await this.#ledger.refund(this, due));
    this.refunded += given;
    return given;
  }

  async #balance() {
    const balance = await this.#ledger?.balance(this);
    return balance == null ? undefined : counted(balance);
  }

  /**
   * Settles up and returns the cost block. A failing ledger does not change the answer.
   * @param {boolean} refund
   */
  async close(refund) {
    /** @param {unknown} error */
    const log = (error) => void this.log(error, this.requestId);
    if (refund || this.skipped) await this.refund().catch(log);
    const balance = this.caller == null ? undefined : await this.#balance().catch(log);
    return {
      request_id: this.requestId,
      credits_charged: this.charged,
      credits_refunded: this.refunded,
      ...(balance != null && { balance }),
    };
  }
}

/** @param {number} credits */
function counted(credits) {
  if (!Number.isFinite(credits)) throw new TypeError("a ledger must return a number of credits");
  return credits;
}

/**
 * The error to send for anything thrown, and whether it was a crash, which is logged.
 * @param {unknown} thrown
 * @param {string} requestId
 * @param {Log} log
 * @returns {[CatalogError, boolean]}
 */
export function explain(thrown, requestId, log) {
  // A parsed error is another server's, and so are its text and data.
  if (thrown instanceof CatalogError && !wasParsed(thrown)) {
    try {
      JSON.stringify(thrown.toPayload());
      return [thrown, false];
    } catch (unsendable) {
      thrown = unsendable;
    }
  }
  log(thrown, requestId);
  return [create(settings.fallback, { retryAfter: null }), true];
}

/**
 * The catalog's error for something that an adapter noticed, if the catalog has one.
 * @param {string} role
 * @param {unknown[]} names The arguments at fault.
 */
export function onOccasion(role, tool = "", names = []) {
  const spec = specs.get(settings.roles[role] ?? "");
  if (!spec) return undefined;
  const data = hasField(spec, "tool") ? { tool: tool.slice(0, 128) } : {};
  const error = create(spec.code, { data, retryAfter: null });
  const shown = [...new Set(names.map((name) => String(name).slice(0, 64)))].slice(0, 10);
  if (shown.length) error.message += ` Check: ${shown.join(", ")}.`;
  return error;
}

/**
 * A JSON-RPC error for a message that was refused before anything read its id.
 * @param {CatalogError} error
 * @param {string} requestId
 */
export function unaddressed(error, requestId) {
  const { code, message, data } = error.toJsonRpc();
  const number = error.code === settings.roles.batch ? (error.jsonrpc ?? -32600) : code;
  return { code: number, message, data: { request_id: requestId, ...data } };
}
