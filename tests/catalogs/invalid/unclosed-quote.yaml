# A quote that is never closed.
name: bad
title: "Acme
codes: {}
