// server.js PORT: one trivial tool, at /plain/mcp and with the adapter at /adapted/mcp.
import { createServer } from "node:http";

import { toNodeHandler } from "@modelcontextprotocol/node";
import { McpServer, createMcpHandler } from "@modelcontextprotocol/server";
import { z } from "zod";

import { errorLayer } from "../../generated/typescript/http.js";
import { install } from "../../generated/typescript/mcp.js";

const inputSchema = z.object({ a: z.int(), b: z.int() });

function handler(adapt) {
  const makeServer = () => {
    const server = new McpServer({ name: "bench", version: "1" });
    adapt(server);
    server.registerTool("add", { inputSchema }, ({ a, b }) => ({
      content: [{ type: "text", text: String(a + b) }],
    }));
    return server;
  };
  return toNodeHandler(createMcpHandler(makeServer));
}

const plain = handler(() => {});
const adapted = errorLayer(handler(install), { mcp: true });
createServer((request, response) =>
  (request.url.startsWith("/plain") ? plain : adapted)(request, response),
).listen(process.argv[2], "127.0.0.1");
