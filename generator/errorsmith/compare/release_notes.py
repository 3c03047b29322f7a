"""Prints the changes that `gen diff` found."""

from ..findings import Finding, plural
from ..report import annotation, as_json, headline, location
from ..targets.docs.markdown import code, plain
from .changes import STEPS, Change


def describe(changes: list[Change], style: str, file: str) -> str:
    changes = sorted(changes, key=lambda c: (not c.fails, not c.breaks, c.place.line, c.name))
    if style == "json":
        return as_json([_json_object(change, file) for change in changes])
    if style == "markdown":
        return _release_notes(changes)
    if style == "github":
        return "".join(annotation(_finding(change), file) for change in changes)
    lines = [
        headline(finding, file) + (f"  hint: {finding.hint}\n" if finding.hint else "")
        for finding in map(_finding, changes)
    ]
    breaks, fails = sum(bool(c.breaks) for c in changes), sum(c.fails for c in changes)
    accepted = f", {breaks - fails} of them accepted" if breaks > fails else ""
    return "".join(lines) + f"{plural(len(changes), 'change')}, {breaks} breaking{accepted}.\n"


def _verdict(change: Change) -> str:
    return "Breaks the wire." if change.breaks == "wire" else "Breaks generated source only."


def _finding(change: Change) -> Finding:
    text = change.sentence + (f" {_verdict(change)}" if change.breaks else "")
    text = " ".join((text + (f" Accepted: {change.accepted}" if change.accepted else "")).split())
    if not change.fails:
        return Finding(change.id, text, change.place, severity="note")
    hint = f"if it is intended, add `{' '.join(change.name.split())}: <why>` under accept:"
    step = STEPS.get(change.id)
    return Finding(change.id, text, change.place, f"{step}; or, {hint}" if step else hint)


def _json_object(change: Change, file: str) -> dict[str, object]:
    return {
        "id": change.id,
        "name": change.name,
        "subject": change.subject,
        "breaking": change.breaks is not None,
        "breaks": change.breaks,
        "accepted": change.accepted,
        "message": change.sentence,
        **location(file, change.place),
    }


def _release_notes(changes: list[Change]) -> str:
    sections: dict[str, list[str]] = {}
    for change in changes:
        if change.breaks:
            rest = change.sentence.removeprefix(change.subject + " ")
            title, text = "Breaking changes", f"{rest} {_verdict(change)} {change.accepted or ''}"
        else:
            title, text = "Added" if change.id.endswith("added") else "Changed", f"{change.what}."
        sections.setdefault(title, []).append(f"- {code(change.subject)} {plain(text.strip())}\n")
    notes = [
        f"### {title}\n\n{''.join(lines)}" for title, lines in sorted(sections.items(), key=_order)
    ]
    return "\n".join(notes) or "No changes to error codes.\n"


def _order(section: tuple[str, list[str]]) -> tuple[bool, str]:
    return section[0] != "Breaking changes", section[0]
