// The catalog, indexed. These are Maps because a code may be named `constructor` or `__proto__`.

import { codes, lookup, settings } from "./catalog.js";

/** @import { Spec } from "./catalog.js" */

export const specs = new Map(codes.map((spec) => [spec.code, spec]));
export const codeNames = Object.freeze([...specs.keys()]);
export const fallback = /** @type {Spec} */ (specs.get(settings.fallback));
export const retired = new Map(lookup.retired);
export const numbers = new Map(lookup.numbers);
export const oldValues = new Map(lookup.old_values);

/** @type {Map<Spec, Map<string, Spec>>} */
const resolved = new Map();

/**
 * Each reason of a code, with all that it inherits.
 * @param {Spec} spec
 */
export function reasonsOf(spec) {
  let reasons = resolved.get(spec);
  if (!reasons) {
    reasons = new Map(spec.reasons?.map(([name, changes]) => [name, { ...spec, ...changes }]));
    resolved.set(spec, reasons);
  }
  return reasons;
}

/**
 * @param {Spec} spec
 * @param {string} name
 */
export function hasField(spec, name) {
  return Boolean(spec.required?.includes(name) || spec.optional?.includes(name));
}
