"""Everything kept in Redis. No other package knows a key."""
