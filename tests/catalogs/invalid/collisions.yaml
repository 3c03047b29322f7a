# Names that generated code, the wire or the page could not keep apart.
name: bad
docs_url: https://example.com/docs/errors/
codes:
  a: {message: m, retry: never, reasons: [b], data: {reason: string}}
  a.b: {message: m, retry: never}
  catalog: {message: m, retry: never}
  __search: {message: m, retry: never}
  fields: {message: m, retry: never, data: {x-y: any, x_y: any, error_info: any, retry_after_seconds: any}}
  twice: {message: m, retry: never, data: {f: any}, reasons: {r: {data: {f: any}}}}
  delay: {message: m, retry: 5s, retry_field: reason}
  internal_error: {message: m, retry: never, data: {detail: string}}
  across: {message: m, retry: never, reasons: {a: {data: {u-id: any}}, b: {data: {u_id: any}}}}
  back: {message: m, retry: never}
retired: [back]
