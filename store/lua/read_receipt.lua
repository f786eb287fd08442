#!lua flags=allow-oom
-- Not flagged no-writes, so that a command waits for the replicas before it reports what this finds.
return {'ok', read('GET', key('receipt', request.receipt))}
