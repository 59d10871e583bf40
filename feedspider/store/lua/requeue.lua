-- Puts the jobs that were set aside back in their queues, and returns how many.
local aside = call('HGETALL', P .. 'aside')
for i = 1, #aside, 2 do
  local queue, member, lane = unpack(cjson.decode(aside[i]))
  local owner = string.match(queue, '^%S+')
  if queue ~= owner then
    add_job(owner, lane, member, aside[i + 1], string.match(queue, ' [?!]$'))
  elseif call('ZADD', P .. 'q:' .. queue, 'NX', aside[i + 1], member) == 1 then
    count_link(tonumber(aside[i + 1]), 1)
    touch(owner)
  end
  call('HDEL', P .. 'site:' .. owner, 'aside')
end
call('DEL', P .. 'aside')
return #aside / 2
