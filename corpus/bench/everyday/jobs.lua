-- Tables with lists, in a list in a table: n jobs go to the least busy of three
-- workers drawn from a pool, and each worker keeps those that it has done.

local function less_busy(pool, a, b)
  if pool.workers[b].busy_until < pool.workers[a].busy_until then
    return b
  end
  return a
end

local function assign(pool, at, job, time)
  local worker = pool.workers[at]
  local start = math.max(worker.busy_until, time)
  worker.busy_until = start + job.cost
  worker.done[#worker.done + 1] = job
  pool.waited = pool.waited + start - time
end

local n = tonumber(arg[1])
local pool = { workers = {}, waited = 0 }
for i = 1, 64 do
  pool.workers[i] = { busy_until = 0, done = {} }
end
local seed = 5
for time = 0, n - 1 do
  seed = seed * 48271 % 2147483647
  local at = less_busy(pool, less_busy(pool, seed % 64 + 1, seed // 64 % 64 + 1), seed // 4096 % 64 + 1)
  assign(pool, at, { id = time, cost = seed // 262144 % 120 + 1 }, time)
end
local most, check_sum = 0, 0
for _, worker in ipairs(pool.workers) do
  most = math.max(most, #worker.done)
  for _, job in ipairs(worker.done) do
    check_sum = (check_sum * 31 + job.id + job.cost) % 1000000007
  end
end
print(string.format("%d %d %d", pool.waited, most, check_sum))
