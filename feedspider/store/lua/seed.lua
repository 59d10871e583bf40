-- ARGV[3]: JSON {seeds, limits, scope}, as seeds.py writes it.
-- Records the seeds and queues their addresses. Safe to repeat: an address that has been fetched is not queued again.
local request = cjson.decode(ARGV[3])

local function record(name, seed)
  local key = P .. 'seeds:' .. name
  call('HSET', key, 'groups', bit.bor(seed.mask, tonumber(call('HGET', key, 'groups') or 0)))
  if seed.claim then call(seed.yields and 'HSETNX' or 'HSET', key, seed.folder, seed.claim) end
  call('ZADD', P .. 'revisits', 'NX', now / 1000, name)
  if seed.start then call('SADD', P .. 'starts:' .. name, seed.start) end
  if request.scope then call('SADD', P .. 'scope:' .. request.scope, name) end
end

-- Its start page is read anew, to learn what this tenant offers.
local function add_tenant(name, seed)
  if call('HSETNX', P .. 'tenants:' .. name, seed.tenant, '{}') == 0 then return end
  call('SREM', P .. 'done:' .. name, mark(path_of(seed.site.members[1])))
  if seed.counts then call('HINCRBY', P .. 'visit:' .. name, 'tenants', 1) end
end

for _, seed in ipairs(request.seeds) do
  local name = seed.site.name
  admit(seed.site, request.limits, false)
  write_state(name, seed.change)
  if seed.wakes then call('DEL', P .. 'wait:' .. name) end
  for _, origin in ipairs(seed.forgiven or {}) do call('DEL', P .. 'robots-failure:' .. origin) end
  if seed.begins_round then
    call('SDIFFSTORE', P .. 'done:' .. name, P .. 'done:' .. name, P .. 'round:' .. name)
    call('DEL', P .. 'round:' .. name)
  end
  if seed.tenant then add_tenant(name, seed) end
  if seed.mask then record(name, seed) end
  add_links(seed.site, request.limits)
  touch(name)
end
