// Columns travel several times faster than rows. Internal ids hold only within this transaction.
// collect drops nulls, so what may be absent is coalesced.
MATCH (n:<<label>>) WHERE $pages = 1 OR id(n) % $pages = $page
RETURN collect(id(n)) AS keys, collect(coalesce(n.id, false)) AS ids, collect(coalesce(n.text, false)) AS texts
