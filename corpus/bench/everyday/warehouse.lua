-- Tables inside a table, changed in place by functions with assertions: a
-- warehouse takes n deliveries and orders.

local function in_stock(w, item)
  local result = w.stock[item] or 0
  assert(result >= 0)
  return result
end

local function receive(w, item, count)
  assert(count > 0)
  local before = w.units
  w.stock[item] = in_stock(w, item) + count
  w.history[#w.history + 1] = { item = item, change = count }
  w.units = w.units + count
  assert(w.units == before + count)
end

local function ship(w, item, count)
  assert(count > 0)
  assert(in_stock(w, item) >= count)
  w.stock[item] = in_stock(w, item) - count
  w.history[#w.history + 1] = { item = item, change = -count }
  w.units = w.units - count
  assert(w.units >= 0)
end

local n = tonumber(arg[1])
local items = {}
for i = 0, n // 200 + 2 do
  items[#items + 1] = "part-" .. i
end
local w = { stock = {}, history = {}, units = 0 }
local seed = 42
for _ = 1, n do
  seed = seed * 48271 % 2147483647
  local item = items[seed % #items + 1]
  local count = seed // 4096 % 9 + 1
  if seed // 64 % 2 == 0 and in_stock(w, item) >= count then
    ship(w, item, count)
  else
    receive(w, item, count)
  end
end
local shipped = 0
for _, movement in ipairs(w.history) do
  if movement.change < 0 then
    shipped = shipped - movement.change
  end
end
print(string.format("%d %d %d", #w.history, w.units, shipped))
