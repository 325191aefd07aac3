-- Arrays in an array inside a table: a network of n stops is built link by link,
-- and searched breadth first from a few of them.

local function link(network, a, b)
  local onward = network.links[a]
  onward[#onward + 1] = b
  network.count = network.count + 1
end

local function distances(network, start)
  local distance = {}
  for stop = 1, #network.links do
    distance[stop] = -1
  end
  distance[start] = 0
  local queue = { start }
  local head = 1
  while head <= #queue do
    local stop = queue[head]
    head = head + 1
    for _, other in ipairs(network.links[stop]) do
      if distance[other] < 0 then
        distance[other] = distance[stop] + 1
        queue[#queue + 1] = other
      end
    end
  end
  return distance
end

local n = tonumber(arg[1])
local network = { links = {}, count = 0 }
for stop = 1, n do
  network.links[stop] = {}
end
local seed = 5
for i = 0, n * 3 - 1 do
  seed = seed * 48271 % 2147483647
  local a = i % n
  local b = (a + seed % 200 + 1) % n
  link(network, a + 1, b + 1)
  link(network, b + 1, a + 1)
end
local total = 0
for start = 0, 7 do
  for _, d in ipairs(distances(network, (start * n) // 8 + 1)) do
    total = total + d
  end
end
print(string.format("%d %d", network.count, total))
