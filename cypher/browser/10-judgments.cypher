// Judgments
MATCH (j:DaemonMade&(Draft|Judgment))
// Reading here is not logged, so an internal record's words are left out.
WITH j, CASE WHEN j.public = true THEN coalesce(j.proposition, '') ELSE '(internal)' END AS words
RETURN j.id AS judgment, coalesce(j.state, 'draft') AS state, j.outcome AS outcome,
  // The Browser's table wraps no text.
  reduce(l = '', w IN split(left(words, 400), ' ') |
    l + CASE WHEN l = '' THEN '' WHEN size(l) / 65 < size(l + ' ' + w) / 65 THEN '\n' ELSE ' ' END + w) +
    CASE WHEN size(words) > 400 THEN '…' ELSE '' END AS proposition,
  j.subject AS subject, j.opens AS opens, j.closes AS closes, j.claim AS claim, j.disputed_by AS disputed_by
ORDER BY j.created_at DESC, j.id LIMIT 200
