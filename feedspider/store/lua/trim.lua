-- ARGV[3]: the id of the last entry that may go; ARGV[4], ARGV[5]: the most entries and bytes to keep.
-- Drops the stream's oldest entries while it is over either limit, a few at a time. Returns how many went.
local stream, most_entries, most_bytes = P .. 'entries', tonumber(ARGV[4]), tonumber(ARGV[5])
local dropped = 0
while dropped < 500 do
  local bytes = tonumber(call('HGET', P .. 'meta', 'stream_bytes') or 0)
  local is_over = call('XLEN', stream) > most_entries or bytes > most_bytes
  local oldest = is_over and call('XRANGE', stream, '-', ARGV[3], 'COUNT', 1)[1]
  if not oldest then break end
  call('XDEL', stream, oldest[1])
  call('HINCRBY', P .. 'meta', 'stream_bytes', -#oldest[2][2])
  dropped = dropped + 1
end
return dropped
