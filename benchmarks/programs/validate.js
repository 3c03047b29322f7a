// Times default ajv on the schema in this folder and, if asked to compare, on a oneOf per code.
import { readFileSync } from "node:fs";

import Ajv from "ajv/dist/2020.js";

const read = (path) => JSON.parse(readFileSync(path, "utf8"));

function time(schema, values) {
  const start = performance.now();
  const validate = new Ajv().compile(read(schema));
  const seconds = (performance.now() - start) / 1000;
  const rounds = Array.from({ length: 9 }, () => {
    const start = performance.now();
    if (!values.every((value) => validate(value))) throw new Error(JSON.stringify(validate.errors));
    return ((performance.now() - start) * 1000) / values.length;
  });
  return [seconds, Math.min(...rounds)];
}

const infos = read("infos.json");
const payloads = infos.map((error_info) => ({ error: "e", message: "m", error_info }));
const [seconds, ours] = time("generated/errors.schema.json", payloads);
const ratio =
  process.argv[2] && `, ${(time("peer.json", infos)[1] / ours).toFixed(0)}x faster than oneOf`;
console.log(
  `compiles in ${seconds.toFixed(1)} s, validates in ${ours.toFixed(1)} µs${ratio ?? ""}`,
);
