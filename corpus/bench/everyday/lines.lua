-- Output: print n lines of a report. print would flush each; io.write does not.

local n = tonumber(arg[1])
local states = { "open", "paid", "late" }
local total = 0
for i = 0, n - 1 do
  local amount = i * 7919 % 10007
  total = total + amount
  io.write(string.format("invoice %d: %d %s, %d so far\n", i, amount, states[i % 3 + 1], total))
end
