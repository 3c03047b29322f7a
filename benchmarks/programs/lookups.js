// Times create and parse on the last codes of the catalog in this folder.
import { readFileSync } from "node:fs";

const { create, parse } = await import(`${process.cwd()}/generated/typescript/errors.js`);
const codes = Object.entries(JSON.parse(readFileSync("site/docs/errors.json", "utf8")).codes);
const [last] = codes.findLast(([, c]) => !c.data && !c.reasons && c.retry.policy === "never");
const payload = create(last).toPayload();
const number = codes.findLast(([, code]) => code.jsonrpc)[1].jsonrpc;

function microseconds(job) {
  const rounds = Array.from({ length: 7 }, () => {
    const start = performance.now();
    for (let call = 0; call < 10_000; call++) job();
    return (performance.now() - start) / 10;
  });
  return Math.min(...rounds);
}

console.log(
  JSON.stringify({
    create: microseconds(() => create(last)),
    parse: microseconds(() => parse(payload)),
    "parse a bare number": microseconds(() => parse({ code: number, message: "m" })),
  }),
);
