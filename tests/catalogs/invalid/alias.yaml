# Markdown emphasis is an alias to YAML.
name: bad
description: *Read* this.
