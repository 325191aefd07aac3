-- A grid as a table of tables: scatter heat over n cells, and let it spread,
-- a cell at a time.

local function cell(grid, x, y)
  return grid[y][x]
end

local function set_cell(grid, x, y, heat)
  grid[y][x] = heat
end

local n = tonumber(arg[1])
local side = 3
while side * side < n do
  side = side + 1
end
local grid = {}
for y = 1, side do
  local row = {}
  for x = 1, side do
    row[x] = 0
  end
  grid[y] = row
end

local seed = 42
for _ = 1, n do
  seed = seed * 48271 % 2147483647
  local x, y = seed % side + 1, seed // side % side + 1
  set_cell(grid, x, y, cell(grid, x, y) + 1000)
end
for _ = 1, 10 do
  for y = 2, side - 1 do
    for x = 2, side - 1 do
      local around = cell(grid, x - 1, y) + cell(grid, x + 1, y) + cell(grid, x, y - 1) + cell(grid, x, y + 1)
      grid[y][x] = around // 4
    end
  end
end

local hash = 0
for _, row in ipairs(grid) do
  for _, heat in ipairs(row) do
    hash = (hash * 31 + heat) % 1000000007
  end
end
print(string.format("%d %d", side, hash))
