// Reads the response of any HTTP client or test client, by its shape, so none has to be installed.

import { asObject, asText, decode } from "../core/untrusted.js";

/** @import { Json, Reply } from "./replies.js" */

/**
 * The reply in a response, or in an error or result that holds one. A fetch body comes later.
 * @param {any} given
 * @returns {Reply | Promise<Reply> | undefined}
 */
export function fromHttp(given) {
  const response = [given, given?.response].find((each) => each?.headers && statusOf(each));
  if (!response) return undefined;
  const found = { status: statusOf(response), headers: headersOf(memberOf(response, "headers")) };
  const type = found.headers.get("content-type")?.toLowerCase() ?? "";
  if (response === given && typeof response.clone === "function") {
    return fetchedBody(response, type)
      .catch(() => ({})) // A body that is used up or cut short; the status and headers remain.
      .then((body) => ({ ...found, body }));
  }
  // Of axios; of supertest; of got and fastify; then of ky, ofetch and openapi-fetch.
  const bodies = [response.data, response.text, response.body, given.data, given.error];
  const body = bodies.map(plainBody).find(Boolean) ?? {};
  if (typeof body !== "string") return { ...found, body };
  return { ...found, body: type.includes("event-stream") ? (answerIn(body) ?? {}) : decode(body) };
}

/** @type {(owner: any, name: string) => any} */
const memberOf = (owner, name) => (typeof owner[name] === "function" ? owner[name]() : owner[name]);

/** @type {(response: any) => number | undefined} */
const statusOf = (response) =>
  [response.statusCode ?? memberOf(response, "status")].find(
    (n) => Number.isInteger(n) && n >= 100,
  );

/**
 * @param {any} headers
 * @returns {Pick<Headers, "get">}
 */
function headersOf(headers) {
  const pairs = typeof headers.entries === "function" ? headers.entries() : Object.entries(headers);
  const byName = new Map([...pairs].map(([name, value]) => [name.toLowerCase(), String(value)]));
  return { get: (name) => byName.get(name) ?? null };
}

/**
 * Text or parsed JSON. A stream is neither, and is left for its reader.
 * @param {any} body
 * @returns {string | Json | undefined}
 */
function plainBody(body) {
  if (ArrayBuffer.isView(body) || body instanceof ArrayBuffer)
    return new TextDecoder().decode(body);
  return asObject(body) === body && !body[Symbol.asyncIterator] ? body : asText(body);
}

/**
 * @param {Response} response
 * @param {string} type
 * @returns {Promise<Json>}
 */
async function fetchedBody(response, type) {
  if (type.includes("event-stream")) return streamedAnswer(response.clone());
  return response.status >= 400 || /json\s*(;|$)/.test(type.replace("ndjson", ""))
    ? decode(await response.clone().text())
    : {};
}

/** @param {Response} response */
async function streamedAnswer(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  const feed = eventReader();
  try {
    for (let chunk; (chunk = await reader?.read()) && !chunk.done;) {
      const answer = feed(chunk.value);
      if (answer) return answer;
    }
    return feed("\n\n\n") ?? {};
  } finally {
    reader?.cancel().catch(() => {});
  }
}

/** @param {string} stream */
function answerIn(stream) {
  return eventReader()(`${stream.replace(/^\ufeff/, "")}\n\n\n`);
}

/**
 * Takes an event stream in pieces, and gives its JSON-RPC response once that has come. Any other
 * kind of stream is left at its first event.
 * @returns {(piece: string) => Json | undefined}
 */
function eventReader() {
  let [pending, data, endedInReturn] = ["", "", false];
  return (piece) => {
    const lines = (endedInReturn ? piece.replace(/^\n/, "") : piece).split(/\r\n?|\n/);
    endedInReturn = piece.endsWith("\r");
    lines[0] = pending + lines[0];
    pending = lines.pop() ?? "";
    for (const line of lines) {
      if (line.startsWith("data:")) data += `${line.slice(5)}\n`;
      if (line || !data.trim()) continue;
      const event = decode(data);
      if (!("method" in event)) return "jsonrpc" in event ? event : {};
      data = "";
    }
  };
}
