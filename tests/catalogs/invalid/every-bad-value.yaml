# One finding for each line below, all in one run.
name: 9lives
docs_url: example.com/errors#top
protocol: mpc-2026-07-28
fallback: bussy
wire: {refusal_is_error: maybe, legacy_until: 03/02/2027}
accept: {"code-removed:a": }
codes:
  busy: {message: Busy, try later., retry: 1M}
  has space: {message: m, retry: nevr}
  scalar: Just a message.
  empty:
  braces: {message: "A } alone", retry: {after: never, attempts: 2}}
  mapping: {message: {limit}, retry: 0, jsonrpc: 1.5, name: lower}
  fields:
    message: "{maybe}"
    retry: {attempts: 0}
    reasons: [a, a]
    data:
      maybe: string?
      typo: strnig
      list: {type: string, items: string}
      choice: {type: integer, enum: [1, two]}
  tagged: {message: !important Stop., retry: 1:30}
  cut:
    message: See rule #4 of the terms.
    remedy: This comment is plainly one. #todo
    retry: false #likewise
    status: 400
