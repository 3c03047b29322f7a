"""Credits in SQLite. An account's balance is the sum of its entries."""

import sqlite3
from datetime import timedelta

from acme_errors import OutOfCreditsError
from acme_errors.calls import Call

GRANTS = {"demo-free": 5, "demo-pro": 10_000}


class SqliteLedger:
    def __init__(self, path: str) -> None:
        self.db = sqlite3.connect(path, isolation_level=None)
        self.db.executescript(
            """
            PRAGMA journal_mode = WAL;
            CREATE TABLE IF NOT EXISTS entries (key TEXT, request_id TEXT, credits INTEGER);
            CREATE INDEX IF NOT EXISTS by_key ON entries (key, credits);
            """
        )
        if not self.db.execute("SELECT 1 FROM entries").fetchone():
            self.db.executemany("INSERT INTO entries VALUES (?, 'grant', ?)", GRANTS.items())

    # No method awaits, so each runs alone on the event loop and needs no lock.

    def charge(self, call: Call, credits: int) -> int:
        if self.balance(call) < credits:
            raise OutOfCreditsError(retry_after=timedelta(days=30))
        self._enter(call, -credits)
        return credits

    def refund(self, call: Call, credits: int) -> int:
        self._enter(call, credits)
        return credits

    def balance(self, call: Call) -> int:
        query = "SELECT total(credits) FROM entries WHERE key = ?"
        return int(self.db.execute(query, [call.caller]).fetchone()[0])

    def _enter(self, call: Call, credits: int) -> None:
        self.db.execute(
            "INSERT INTO entries VALUES (?, ?, ?)", [call.caller, call.request_id, credits]
        )
