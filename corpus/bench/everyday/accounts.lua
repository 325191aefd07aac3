-- Tables in a table, changed by small functions: a bank makes n transfers, and
-- each account keeps its entries.

local function post_entry(account, amount)
  account.balance = account.balance + amount
  account.entries[#account.entries + 1] = amount
end

local function transfer(bank, payer, payee, amount)
  post_entry(assert(bank[payer]), -amount)
  post_entry(assert(bank[payee]), amount)
end

local n = tonumber(arg[1])
local count = n // 500 + 2
local bank = {}
for id = 0, count - 1 do
  bank[id * 7] = { owner = "client " .. id, balance = 1000, entries = {} }
end
local seed = 7
local refused = 0
for _ = 1, n do
  seed = seed * 48271 % 2147483647
  local payer = seed % count * 7
  local payee = seed // 1024 % count * 7
  local amount = seed // 16 % 300 + 1
  if bank[payer].balance >= amount then
    transfer(bank, payer, payee, amount)
  else
    refused = refused + 1
  end
end
local richest = bank[0]
local entries = 0
for id = 0, count - 1 do
  local account = bank[id * 7]
  entries = entries + #account.entries
  if account.balance > richest.balance then
    richest = account
  end
end
print(string.format("%d %d %s %d", entries, refused, richest.owner, richest.balance))
