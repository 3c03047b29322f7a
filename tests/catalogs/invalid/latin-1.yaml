# Saved as Latin-1.
name: bad
title: Größe
