// What machines added to the argument, drawn
MATCH p = (a)-[r]->() WHERE r.daemon IS NOT NULL AND NOT type(r) IN ['ABOUT', 'RAISED']
RETURN p ORDER BY r.accepted_by IS NULL, r.created_at DESC LIMIT 200
