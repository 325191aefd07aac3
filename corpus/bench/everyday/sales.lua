-- Tables in tables in a table: n sales are summed by region and then by product,
-- and each region's best product is printed.

local function enter(book, sale)
  local products = book[sale.region]
  if not products then
    products = {}
    book[sale.region] = products
  end
  local total = products[sale.product]
  if not total then
    total = { units = 0, revenue = 0 }
    products[sale.product] = total
  end
  total.units = total.units + sale.units
  total.revenue = total.revenue + sale.units * sale.price
end

local function names(prefix, count)
  local all = {}
  for i = 1, count do
    all[i] = prefix .. i - 1
  end
  return all
end

local n = tonumber(arg[1])
local regions = names("region ", 12)
local products = names("product ", 200)
local book = {}
local seed = 3
for _ = 1, n do
  seed = seed * 48271 % 2147483647
  enter(book, {
    region = regions[seed % 12 + 1],
    product = products[seed // 16 % 200 + 1],
    units = seed // 4096 % 9 + 1,
    price = seed // 65536 % 500 + 100,
  })
end
for _, region in ipairs(regions) do
  local totals = book[region]
  if totals then
    local best, most = "", { units = 0, revenue = 0 }
    for _, product in ipairs(products) do
      local total = totals[product]
      if total and total.revenue > most.revenue then
        best, most = product, total
      end
    end
    print(string.format("%s: %s, %d for %d", region, best, most.units, most.revenue))
  end
end
