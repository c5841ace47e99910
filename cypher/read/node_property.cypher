MATCH (n:<<label>>) WHERE n.<<key>> IS NOT NULL AND ($pages = 1 OR id(n) % $pages = $page)
RETURN collect(id(n)) AS keys, collect(n.<<key>>) AS values
