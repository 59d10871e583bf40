-- Put before the scripts that use the gate of a server's address. `limits` is {at_once, per_delay}.
-- A lease's token is in `busy:ADDRESS` until its ack or the lease's end, and then in `resting:ADDRESS` for the delay.

-- Each member's score is its end, and the set lasts as long as its last member.
local function keep_until(key, member, ends)
  call('ZREMRANGEBYSCORE', key, 0, now)
  call('ZADD', key, ends, member)
  if call('PTTL', key) < ends - now then call('PEXPIRE', key, ends - now) end
end

local function count_of(key)
  return call('ZCOUNT', key, now + 1, '+inf')
end

local function held_until(name)
  local held = tonumber(call('ZSCORE', P .. 'holds', name) or 0)
  return held > now and held or nil
end

-- `spare` slots are left to others, but never the only one.
local function has_room(address, limits, spare)
  local busy = count_of(P .. 'busy:' .. address)
  return busy < math.max(limits.at_once - spare, 1)
    and busy + count_of(P .. 'resting:' .. address) < math.max(limits.per_delay - spare, 1)
end

local function take_slot(address, token, lease_ms)
  keep_until(P .. 'busy:' .. address, token, now + lease_ms)
end

-- Calls back the lanes that are first in line: two, since one may have no use for the slot any more.
local function free_slot(address, token, rest, limits)
  if call('ZREM', P .. 'busy:' .. address, token) == 0 then return end
  if rest then keep_until(P .. 'resting:' .. address, token, now + rest) end
  local first = call('ZPOPMIN', P .. 'line:' .. address, 2)
  for i = 1, #first, 2 do
    local view, lane = string.match(first[i], '^(%S+) (.*)$')
    local opens = rest and not has_room(address, limits, 0) and now + rest or now
    call('ZADD', P .. 'lanes:' .. view, 'XX', 'LT', opens, lane)
  end
end
