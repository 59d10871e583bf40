-- ARGV[3]: JSON [[site, domain]]. Ends each site's visit and drops its work, so that the next visit begins afresh.
local function drop_jobs(name)
  for _, queue in ipairs(call('SMEMBERS', P .. 'queues:' .. name)) do call('DEL', P .. 'queue:' .. queue) end
end

local function forget(name, domain)
  local key = P .. 'visit:' .. name
  local origin, place, visit, pages = unpack(call('HMGET', key, 'origin', 'place', 'visit', 'pages_read'))
  if not origin then return end
  drop_links(name)
  drop_jobs(name)
  for _, kind in ipairs({'visit:', 'queues:', 'done:', 'round:', 'refusals:', 'tenants:', 'wait:'}) do
    call('DEL', P .. kind .. name)
  end
  for _, kind in ipairs({'robots:', 'robots-failure:'}) do call('DEL', P .. kind .. cjson.decode(origin)) end
  call('ZREM', P .. 'leftovers', name)
  call('HSET', key, 'origin', origin, 'place', place, 'visit', (visit or 0) + 1)
  if pages then call('HINCRBY', P .. 'domain:' .. domain, 'pages read', -pages) end
  touch(name)
end

for _, site in ipairs(cjson.decode(ARGV[3])) do forget(site[1], site[2]) end
