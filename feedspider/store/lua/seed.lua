-- ARGV[3]: JSON {seeds, limits, scope}. Safe to repeat: an address that has been fetched is not queued again.
local request = cjson.decode(ARGV[3])
for _, seed in ipairs(request.seeds) do
  add_seed(seed, request.limits, request.scope)
end
