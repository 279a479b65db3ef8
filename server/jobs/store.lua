-- Version 1 of the Redis job store; store.h says what each operation does, and docs/jobs.md lists the keys.
-- ARGV holds the format's version, the operation's name, then its arguments.

local GROUP = 'fxd'

-- A pending entry is due once it has been idle this long, so setting its idle time sets its lease or delay.
-- Every instance goes by one consumer name: a lease is that timer alone.
local DUE_MS = 2 * 3600 * 1000

local SWEEP_STEP = 500

local function job_key(id) return 'fxd:job:' .. id end
local function stream(queue) return 'fxd:' .. queue end

local function is_unfinished(id) return redis.call('HGET', job_key(id), 'finished') == '0' end

-- A server at its maxmemory refuses a script whose first write could add data. Only `add` should be refused,
-- or a full queue could never drain, so the others delete a field before they write it.
local function overwrite(id, field, ...)
    redis.call('HDEL', job_key(id), field)
    redis.call('HSET', job_key(id), field, ...)
end

local function enqueue(queue, message) redis.call('XADD', stream(queue), '*', 'message', message) end

local function recount(id, size)
    redis.call('INCRBY', 'fxd:size', size - (redis.call('HGET', job_key(id), 'size') or 0))
    redis.call('HSET', job_key(id), 'size', size)
end

-- Bytes charged for a job's record and keys, besides its content.
local RECORD_SIZE = 1024

local operations = {}

function operations.add(id, created, fingerprint, metadata, webhook, key, most_bytes, input)
    local earlier = key ~= '' and redis.call('GET', 'fxd:key:' .. key)
    if earlier then return earlier end
    if redis.call('EXISTS', job_key(id)) == 1 then return id end
    local size = RECORD_SIZE + #metadata + #input
    if (redis.call('GET', 'fxd:size') or 0) + size > tonumber(most_bytes) then return false end
    redis.call('HSET', job_key(id), 'state', 'queued', 'progress', 0, 'created', created, 'finished', 0,
        'crashes', 0, 'fingerprint', fingerprint, 'metadata', metadata, 'webhook', webhook, 'outcome', '',
        'key', key, 'content', input)
    recount(id, size)
    if key ~= '' then redis.call('SET', 'fxd:key:' .. key, id) end
    enqueue('jobs', id)
    return id
end

function operations.get(id)
    return redis.call('HMGET', job_key(id), 'state', 'progress', 'created', 'finished', 'crashes', 'fingerprint',
        'metadata', 'webhook', 'outcome')
end

function operations.read(id, first, last)
    local state, content = unpack(redis.call('HMGET', job_key(id), 'state', 'content'))
    return { state, content and content:sub(first + 1, last) }
end

function operations.update(id, state, progress, crashes)
    if not is_unfinished(id) then return 0 end
    overwrite(id, 'state', state, 'progress', progress, 'crashes', crashes)
    return 1
end

function operations.finish(id, state, finished, outcome, notice, result)
    if not is_unfinished(id) then return 0 end
    overwrite(id, 'state', state, 'finished', finished, 'outcome', outcome, 'content', result)
    recount(id, RECORD_SIZE + redis.call('HSTRLEN', job_key(id), 'metadata') + #result)
    redis.call('ZADD', 'fxd:finished', finished, id)
    if notice ~= '' then enqueue('webhooks', notice) end
    return 1
end

function operations.remove(id)
    local size, key = unpack(redis.call('HMGET', job_key(id), 'size', 'key'))
    redis.call('DEL', job_key(id), 'fxd:key:' .. (key or ''))
    redis.call('ZREM', 'fxd:finished', id)
    redis.call('DECRBY', 'fxd:size', size or 0)
end

function operations.sweep(before)
    local expired = redis.call('ZRANGEBYSCORE', 'fxd:finished', 0, before, 'LIMIT', 0, SWEEP_STEP)
    for _, id in ipairs(expired) do operations.remove(id) end
    return #expired
end

function operations.postpone(queue, entry, milliseconds)
    redis.call('XCLAIM', stream(queue), GROUP, GROUP, 0, entry, 'IDLE', DUE_MS - milliseconds, 'JUSTID')
end

function operations.take(queue, lease)
    local overdue = redis.call('XPENDING', stream(queue), GROUP, 'IDLE', DUE_MS, '-', '+', 1)[1]
    local entry
    if overdue then
        entry = redis.call('XCLAIM', stream(queue), GROUP, GROUP, 0, overdue[1])[1]
    else
        local fresh = redis.call('XREADGROUP', 'GROUP', GROUP, GROUP, 'COUNT', 1, 'STREAMS', stream(queue), '>')
        entry = fresh and fresh[1][2][1]
    end
    if not entry then return false end
    operations.postpone(queue, entry[1], lease)
    return { entry[1], entry[2][2], overdue and overdue[4] + 1 or 1 }
end

function operations.settle(queue, entry)
    redis.call('XACK', stream(queue), GROUP, entry)
    redis.call('XDEL', stream(queue), entry)
end

local version = redis.call('GET', 'fxd:version')
if not version then
    redis.call('SET', 'fxd:version', ARGV[1])
    for _, queue in ipairs({ 'jobs', 'webhooks' }) do
        redis.pcall('XGROUP', 'CREATE', stream(queue), GROUP, 0, 'MKSTREAM')
    end
elseif version ~= ARGV[1] then
    return redis.error_reply('a newer version of fxd wrote it, so this one leaves it untouched')
end
return operations[ARGV[2]](unpack(ARGV, 3))
