# A control character.
name: bad
title: é[1m
