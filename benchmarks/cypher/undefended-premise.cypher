MATCH (attack)-[:ATTACKS]->(c) WHERE NOT EXISTS { (c)-[:CITES]->() } AND NOT EXISTS { (c)<-[:SUPPORTS]-() }
WITH attack, c SKIP 0
WITH c WHERE NOT EXISTS { (attack)<-[:UNDERCUTS]-() } AND NOT EXISTS { (attack)<-[:PREMISE_OF]-()<-[:ATTACKS]-() }
  AND NOT EXISTS { (attack)<-[:PREMISE_OF]-()<-[:ASSERTS]-(author), (c)<-[:ASSERTS]-(same) WHERE author = same }
WITH c WHERE c.terminus IS NULL AND EXISTS { (c)-[:PREMISE_OF]->()-[:SUPPORTS]->() }
  AND NOT EXISTS { (c)-[:REUSES|SAME_AS]->(lender) WHERE lender.terminus IS NOT NULL OR EXISTS { (lender)<-[:SUPPORTS]-() } }
RETURN DISTINCT c.id
