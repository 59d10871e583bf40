-- Puts the jobs that were set aside back in their queues, and returns how many.
local aside = call('HGETALL', P .. 'set-aside')
for i = 1, #aside, 2 do
  local queue, member = unpack(cjson.decode(aside[i]))
  local kind, owner, lane = parts_of(queue)
  if kind ~= 'links' then
    add_job({kind = kind, owner = owner, lane = lane, member = member, rank = aside[i + 1]})
  elseif call('ZADD', P .. 'queue:' .. queue, 'NX', aside[i + 1], member) == 1 then
    count_link(tonumber(aside[i + 1]), 1)
    touch(owner)
  end
  if kind ~= 'duty' then call('HDEL', P .. 'visit:' .. owner, 'set_aside') end
end
call('DEL', P .. 'set-aside')
return #aside / 2
