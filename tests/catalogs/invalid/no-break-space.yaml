# Copied from a web page.
name: bad
title: Acme
codes: {}
