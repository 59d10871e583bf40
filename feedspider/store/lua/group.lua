-- ARGV[3]: a group's name; ARGV[4]: its rule, as JSON. Stores the rule, and gives a new group the next free bit.
-- Returns its bit, or 0 if none is left.
local bit_of_group = tonumber(call('HGET', P .. 'group-bits', ARGV[3]))
if not bit_of_group then
  bit_of_group = 1
  for _, taken in ipairs(call('HVALS', P .. 'group-bits')) do bit_of_group = math.max(bit_of_group, 2 * taken) end
  if bit_of_group >= MASKS then return 0 end
  call('HSET', P .. 'group-bits', ARGV[3], bit_of_group)
end
call('HSET', P .. 'group-rules', ARGV[3], ARGV[4])
return bit_of_group
