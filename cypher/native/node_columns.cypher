// Columns travel several times faster than rows, and are made faster from one list than by one collect each.
MATCH (n:<<label>>) WHERE $pages = 1 OR id(n) % $pages = $page
WITH collect(n) AS nodes
RETURN [[n IN nodes | id(n)]{{keys:, [n IN nodes | n.<<keys>>]}}] AS columns
