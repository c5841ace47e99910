findings:
  418b64efa81a: [withdrawn-source, open]
  b0eb0da6ac8c: [supports-and-attacks, open]
  5f520dd148aa: [unnoticed-contradiction, open]
  73c8935ae918: [misrepresentation, rejected]
  cdfaa214245a: [inconsistent-author, confirmed]
  4fad2edd54c9: [sorry-frontier, accepted]
  7f6bfba54924: [undefended-premise, open]
  9425dfe0c8e8: [unsupported-value, rejected]
  a1f3bd9b8a39: [aged-evidence, open]
  bd458c45a921: [expired, accepted]
  d27ad3179044: [circular-support, accepted]
  6d2bdd3a1c33: [agreement-across-opposition, open]
  44ed05caf09a: [same-author, open]
  d671bc946091: [existing-descent, undone]
  5c9a59b148de: [same-claim, accepted]
  08e60e2feeff: [inconsistent-premises, open]
judgment: j-7eb4b19c75
log:
  ok: true
  faults: []
  unlisted: 0
  events: 43
  head: b38fa6fe62ebb72143d056be6bd8bca281b1f5880239e13f094d504ed064916a
  erased: 0
  notes: []
