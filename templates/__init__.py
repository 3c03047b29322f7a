"""The built-in templates, and the runtime that is copied beside what they render."""
