MATCH (c:Claim) WHERE c.valid_until < $today RETURN c.id
