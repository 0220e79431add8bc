-- The same loop as scalar_loop.pto.
local hash = 1
for i = 0, 30000000 - 1 do
  hash = hash * 31 + i
  hash = (hash ~ (hash >> 7)) & 0xFFFFF
end
print(hash)
