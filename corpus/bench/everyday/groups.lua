-- Tables inside tables: file n orders under their customers, then search a
-- graph of who referred whom.

local function append(groups, key, value)
  local group = groups[key]
  if not group then
    group = {}
    groups[key] = group
  end
  group[#group + 1] = value
end

local n = tonumber(arg[1])
local customers = n // 50 + 2
local orders, referred = {}, {}
local seed = 42
for i = 0, n - 1 do
  seed = seed * 48271 % 2147483647
  local id = seed % customers
  append(orders, "customer-" .. id, seed % 1000)
  if i % 4 == 0 then
    append(referred, id, seed // 1000 % customers)
  end
end

local most = 0
for _, amounts in pairs(orders) do
  local spent = 0
  for i = 1, #amounts do
    spent = spent + amounts[i]
  end
  if spent > most then
    most = spent
  end
end

local distance, queue, head, total = { [0] = 0 }, { 0 }, 1, 0
while head <= #queue do
  local at = queue[head]
  head = head + 1
  local steps = distance[at]
  total = total + steps
  for _, friend in ipairs(referred[at] or {}) do
    if not distance[friend] then
      distance[friend] = steps + 1
      queue[#queue + 1] = friend
    end
  end
end
print(string.format("%d %d %d", most, #queue, total))
