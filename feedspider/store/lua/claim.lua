-- ARGV[3]: JSON {claims: [{lane, token, held, wanted}], limits, lease_ms, known_ms}. An address may be ''.
-- Each lease gives up its slot at the address `held` and, if there is room, takes one at `wanted`. Its lane's later
-- leases wait for that address. Returns 1 for each claim that is granted, and 0 for the others. Safe to repeat.
local request = cjson.decode(ARGV[3])

local function grant(claim)
  local address = claim.wanted
  if claim.held ~= '' then free_slot(claim.held, claim.token, nil, request.limits) end
  if address == '' or call('GET', P .. 'gate:' .. claim.lane) ~= claim.token then return 0 end
  call('SET', P .. 'address:' .. claim.lane, address, 'PX', request.known_ms)
  if call('ZSCORE', P .. 'busy:' .. address, claim.token) then return 1 end
  if held_until(address) or not has_room(address, request.limits, 0) then return 0 end
  take_slot(address, claim.token, request.lease_ms)
  return 1
end

local granted = {}
for i, claim in ipairs(request.claims) do granted[i] = grant(claim) end
return granted
