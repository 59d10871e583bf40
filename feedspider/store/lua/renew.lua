-- ARGV[3]: JSON [[lane, token, address]]; ARGV[4]: milliseconds.
-- Extends the leases that are still their holder's, with their slots at an address.
for _, lease in ipairs(cjson.decode(ARGV[3])) do
  local lane, token, address = unpack(lease)
  if call('GET', P .. 'gate:' .. lane) == token then
    call('PEXPIRE', P .. 'gate:' .. lane, ARGV[4])
    if address ~= '' then take_slot(address, token, tonumber(ARGV[4])) end
  end
end
