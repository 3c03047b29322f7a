"""Just enough of the Language Server Protocol to ask a real server what an editor would show."""

import json
import subprocess
from itertools import count


class LanguageServer:
    def __init__(self, command, folder):
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, cwd=folder, stdin=pipe, stdout=pipe)
        self.folder, self.ids = folder, count(1)

    def __enter__(self):
        self.ask("initialize", processId=None, rootUri=self.folder.as_uri(), capabilities={})
        self._send(method="initialized", params={})
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.communicate()

    def open(self, path, language):
        item = {
            "uri": path.as_uri(),
            "languageId": language,
            "version": 1,
            "text": path.read_text(),
        }
        self._send(method="textDocument/didOpen", params={"textDocument": item})
        return {"uri": item["uri"]}

    def ask(self, method, **params):
        id = next(self.ids)
        self._send(id=id, method=method, params=params)
        return self.wait(lambda m: m.get("id") == id and "method" not in m)["result"]

    def wait(self, wanted):
        while True:
            headers = dict(
                line.split(b": ") for line in iter(self.process.stdout.readline, b"\r\n")
            )
            message = json.loads(self.process.stdout.read(int(headers[b"Content-Length"])))
            if wanted(message):
                return message
            if "id" in message and "method" in message:
                items = message.get("params", {}).get("items")
                self._send(id=message["id"], result=items and [{}] * len(items))

    def _send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()
