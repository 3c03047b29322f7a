# Two documents.
name: bad
---
name: worse
