-- Put before the scripts that add to the stream of entries.
-- An entry's text is a JSON object that lacks the value of its last field, link_status, and its closing brace.

-- An id is a time, and a number that counts on through all entries. So a reader can tell when one is missing.
local function next_id()
  local time, number = string.match(call('HGET', P .. 'meta', 'last_entry') or '0-0', '(%d+)-(%d+)')
  local id = string.format('%d-%d', math.max(now, time), math.max(number + 1, FIRST_ENTRY_NUMBER))
  call('HSET', P .. 'meta', 'last_entry', id)
  return id
end

local function publish(text, link_status)
  local whole = text .. link_status .. '}'
  call('XADD', P .. 'entries', next_id(), 'entry', whole)
  call('HINCRBY', P .. 'meta', 'stream_bytes', #whole)
end
