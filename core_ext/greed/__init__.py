"""GREED's turns, combat and unit behaviour.

`core` and `script_api` are what Python sees. `turns` plays a tick: it hands each command to `moves` or
`commands`, and each turn's time to `activation` and `behaviour`.
"""
