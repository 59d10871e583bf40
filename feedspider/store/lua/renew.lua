-- ARGV[3]: JSON [[lane, token]]; ARGV[4]: milliseconds. Extends the leases that are still their holder's.
for _, lease in ipairs(cjson.decode(ARGV[3])) do
  if call('GET', P .. 'gate:' .. lease[1]) == lease[2] then call('PEXPIRE', P .. 'gate:' .. lease[1], ARGV[4]) end
end
