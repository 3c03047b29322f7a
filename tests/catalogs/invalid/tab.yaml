# A tab.
name: bad
codes:
	busy: {}
