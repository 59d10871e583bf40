"""The Lua scripts, one operation each."""
