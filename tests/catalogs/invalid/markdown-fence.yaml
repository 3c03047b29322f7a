```yaml
name: bad
```
