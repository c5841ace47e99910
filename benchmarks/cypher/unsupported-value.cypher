MATCH (c:Claim) WHERE c.kind IN ['value', 'policy']
  AND NOT EXISTS { (c)-[:CITES]->() } AND NOT EXISTS { (c)<-[:SUPPORTS]-() }
WITH c SKIP 0
WITH c WHERE c.terminus IS NULL AND EXISTS { (c)-[:PREMISE_OF]->()-[:SUPPORTS]->() }
  AND NOT EXISTS { (c)-[:REUSES|SAME_AS]->(lender) WHERE lender.terminus IS NOT NULL OR EXISTS { (lender)<-[:SUPPORTS]-() } }
RETURN c.id
