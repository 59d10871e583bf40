-- ARGV[3]: a story; ARGV[4]: its link's status, as JSON. Or ARGV[3] empty, and ARGV[4]: milliseconds.
-- Moves that story's entries, or those that have waited so long, to the stream, once. Returns how many stories wait.
local stories, status = {ARGV[3]}, ARGV[4]
if ARGV[3] == '' then
  stories, status = call('ZRANGEBYSCORE', P .. 'unchecked', 0, now - ARGV[4], 'LIMIT', 0, 2000), 'null'
end
for _, story in ipairs(stories) do
  for _, text in ipairs(call('LRANGE', P .. 'pending:' .. story, 0, -1)) do publish(text, status) end
  if status ~= 'null' and call('EXISTS', P .. 'stories:' .. story) == 1 then
    call('HSET', P .. 'stories:' .. story, 'link status', status)
  end
  call('DEL', P .. 'pending:' .. story)
  call('ZREM', P .. 'unchecked', story)
end
return call('ZCARD', P .. 'unchecked')
