-- ARGV[3]: an entry's key; ARGV[4]: its link's status, as JSON. Or ARGV[3] empty, and ARGV[4]: milliseconds.
-- Moves that entry, or those that have waited so long, from pending to the stream, once. Returns how many still wait.
local keys, status = {ARGV[3]}, ARGV[4]
if ARGV[3] == '' then
  keys, status = call('ZRANGEBYSCORE', P .. 'pending:since', 0, now - ARGV[4], 'LIMIT', 0, 10000), 'null'
end
for _, key in ipairs(keys) do
  local text = call('HGET', P .. 'pending', key)
  if text then publish(text .. status .. '}') end
  call('HDEL', P .. 'pending', key)
  call('ZREM', P .. 'pending:since', key)
end
return call('HLEN', P .. 'pending')
