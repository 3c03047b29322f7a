// validate.js SCHEMA: counts ajv's errors for each [pointer, value] on standard input.
import { readFileSync } from "node:fs";

import Ajv from "ajv/dist/2020.js";

const fail = (...words) => {
  throw new Error(words.join(" "));
};
// The defaults, except that what strict mode would only log is a failure.
const ajv = new Ajv({ logger: { log: fail, warn: fail, error: fail } });
ajv.addSchema(JSON.parse(readFileSync(process.argv[2], "utf8")), "errors");
const counts = JSON.parse(readFileSync(0, "utf8")).map(([pointer, value]) => {
  const validate = ajv.getSchema(`errors${pointer}`);
  return validate(value) ? 0 : validate.errors.length;
});
console.log(JSON.stringify(counts));
