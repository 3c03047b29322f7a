// frameworks.js KIND PORT: the API of frameworks.py on Express and Hono.
import { serve } from "@hono/node-server";
import cors from "cors";
import express from "express";
import helmet from "helmet";
import { Hono } from "hono";
import { cors as honoCors } from "hono/cors";
import { HTTPException } from "hono/http-exception";

const { create } = await import(`${process.env.ERRORS}/errors.js`);
const [kind, port] = process.argv.slice(2);
const adapter = await import(`${process.env.ERRORS}/${kind === "hono" ? "fetch" : "http"}.js`);

const noted = [];
const SECURITY = { "Strict-Transport-Security": "max-age=9", "Cache-Control": "no-store" };
const [REALM, COOKIES] = ['Basic realm="Café"', ["a=1", "b=2"]];
const options = {
  translate: (e) =>
    e instanceof RangeError && e.cause ? create("rate_limited", { data: { limit: 1 } }) : null,
  onError: (f) => noted.push(["on_error", f.error.code, f.crashed, f.operation]),
  requestId: ({ url }) => (url.includes("gateway") ? "gateway-1" : null),
};

function act(what) {
  const missing = create("not_found", { data: { id: "7" } });
  if (what === "refuse") throw missing.withHeaders({ "X-Hint": "a" });
  if (what === "inject") throw missing.withHeaders({ "X-Hint": "a\r\nSet-Cookie: hunter2" });
  if (what === "crash") throw new Error("hunter2");
  if (what === "upstream") throw Object.assign(new Error("hunter2"), { status: 404 });
  if (what === "domain") throw new RangeError("hunter2", { cause: "busy" });
  return { noted: noted.splice(0) };
}

if (kind === "express") {
  const fail = (status, message, headers) =>
    Object.assign(new Error(message), { status, expose: status < 500, headers });
  const app = express().use(helmet(), cors({ exposedHeaders: "X-Own" }));
  app.use((request, response, next) => {
    const note = () =>
      request.path.endsWith("fine") || noted.push(["middleware", response.statusCode]);
    response.set(SECURITY).on("finish", note);
    next();
  });
  app.get("/do/:what", async ({ params: { what } }, response) => {
    if (what === "denied") throw fail(401, "Key expired.", { "WWW-Authenticate": "Basic" });
    if (what === "teapot") throw fail(418, "Teapot");
    if (what === "down") throw fail(503, "Back soon.", { "Retry-After": "600" });
    if (what === "realm") throw fail(401, "", { "WWW-Authenticate": REALM, "Set-Cookie": COOKIES });
    if (what === "file") return response.sendFile("/no/such/hunter2");
    response.status(what === "own_404" ? 404 : 200).json(act(what));
  });
  app.use(adapter.errorHandler(options));
  app.use((error, request, response, next) => {
    if (error.status) return next(error);
    noted.push(["handler", error.message]);
    response.status(503).json({ oops: error.message });
  });
  app.listen(port, "127.0.0.1");
} else {
  const app = new Hono().use(honoCors({ exposeHeaders: ["X-Own"] }));
  app.use(async (context, next) => {
    for (const header of Object.entries(SECURITY)) context.header(...header);
    await next();
    if (context.res.status === 500) noted.push(["handler", context.error.message]);
    if (!context.req.path.endsWith("fine")) noted.push(["middleware", context.res.status]);
  });
  app.get("/do/:what", (context) => {
    const what = context.req.param("what");
    const res = new Response("No", { headers: { "WWW-Authenticate": "Basic" } });
    if (what === "denied") throw new HTTPException(401, { message: "Key expired.", res });
    if (what === "teapot") throw new HTTPException(418);
    if (what === "down" || what === "realm") {
      const cookies = COOKIES.map((each) => ["Set-Cookie", each]);
      const headers = [["WWW-Authenticate", REALM], ["Retry-After", "600"], ...cookies];
      throw new HTTPException(what === "down" ? 503 : 401, { res: new Response("", { headers }) });
    }
    return context.json(act(what), what === "own_404" ? 404 : 200);
  });
  app.onError(adapter.errorHandler(options)).notFound(adapter.notFound(options));
  serve({ fetch: adapter.errorLayer(app.fetch, options), port, hostname: "127.0.0.1" });
}
