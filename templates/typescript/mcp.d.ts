import type { Call, Ledger } from "./runtime/types.js";

export type { Call, Ledger };

export interface InstallOptions {
  ledger?: Ledger;
  /** Runs ahead of each tool, and may throw an error to refuse the call. */
  before?: (call: Call) => void | Promise<void>;
  /** Told of each crash. The default writes to standard error. */
  log?: (error: unknown, requestId: string) => void;
}

/**
 * Sends this McpServer's errors as the catalog says, and a cost block with each tool result.
 * It supports `@modelcontextprotocol/server` 2.6 or later, below 3.
 */
export function install(server: { server: object }, options?: InstallOptions): void;

/** The call that a handler is serving. Pass the context that the SDK gave the handler. */
export function currentCall(ctx: { mcpReq: { signal: object } }): Call;

/** Answers a batch over stdio, which the SDK ignores. Call it right after `serveStdio`. */
export function answerBatches(): void;
