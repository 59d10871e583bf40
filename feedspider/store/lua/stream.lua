-- Put before the scripts that add to the stream of entries.
-- An entry's text is a JSON object that lacks the value of its last field, link_status, and its closing brace.

local function publish(text, link_status)
  local whole = text .. link_status .. '}'
  call('XADD', P .. 'entries', '*', 'entry', whole)
  call('HINCRBY', P .. 'meta', 'stream_bytes', #whole)
end
