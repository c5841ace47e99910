AddEdge:
  positions: [1=edge, 2=props]
  keywords: [edge, props]
  defaults: [props=<factory>]
  (required): [edge]
AddNode:
  positions: [1=node, 2=props]
  keywords: [node, props]
  defaults: [props=<factory>]
  (required): [node]
ArgumentGraph:
  positions: [1=nodes, 2=text, 3=edges]
  keywords: [nodes, text, edges]
  defaults: []
  (required): [nodes, text, edges]
Blocked:
  is: [DaemonsError, Exception]
Daemon:
  positions: [1=name, 2=version, 3=purpose, 4=rules]
  keywords: [name, version, purpose, rules]
  defaults: [rules=<factory>]
  (required): [name, version, purpose]
DaemonsError:
  is: [Exception]
Degree:
  positions: [1=node, 2=type, 3=direction, 4=count]
  keywords: [node, type, direction, count]
  defaults: [count=0]
  (required): [node, type, direction]
Edge:
  positions: [1=type, 2=start, 3=end]
  keywords: [type, start, end]
  defaults: []
  (required): [type, start, end]
Finding:
  positions: [1=daemon, 2=rule, 3=seen, 4=content_hash]
  keywords: [daemon, rule, seen, content_hash]
  defaults: []
  (required): [daemon, rule, seen, content_hash]
Linked:
  positions: [1=edge]
  keywords: [edge]
  defaults: []
  (required): [edge]
Move:
  positions: [1=name, 2=arguments]
  keywords: [name, arguments]
  defaults: [arguments=()]
  (required): [name]
Observation:
  positions: []
  keywords: [about, summary, evidence, witness, signals, moves, change, weight]
  defaults: [evidence=(), witness=(), signals=(), moves=(), change=(), weight=0.0]
  (required): [about, summary]
Passed:
  positions: [1=node, 2=key, 3=value, 4=days]
  keywords: [node, key, value, days]
  defaults: [days=0]
  (required): [node, key, value]
Ref:
  positions: [1=label, 2=id]
  keywords: [label, id]
  defaults: []
  (required): [label, id]
Ring:
  positions: [1=edges]
  keywords: [edges]
  defaults: []
  (required): [edges]
Rule:
  positions: [1=name, 2=find, 3=needs, 4=urgent, 5=commits, 6=keeps, 7=asks, 8=conclude]
  keywords: [name, find, needs, urgent, commits, keeps, asks, conclude]
  defaults: [needs=(), urgent=False, commits=False, keeps=(), asks=False, conclude=None]
  (required): [name, find]
Scene:
  positions: [1=graph, 2=today, 3=settings, 4=signals, 5=stored_embeddings, 6=stored_links]
  keywords: [graph, today, settings, signals, stored_embeddings, stored_links]
  defaults: [stored_embeddings=frozenset(), stored_links=<factory>]
  (required): [graph, today, settings, signals]
SetProperty:
  positions: [1=node, 2=key, 3=before, 4=after]
  keywords: [node, key, before, after]
  defaults: []
  (required): [node, key, before, after]
Signal:
  positions: [1=mechanism, 2=name, 3=value, 4=detail, 5=model]
  keywords: [mechanism, name, value, detail, model]
  defaults: [model=None]
  (required): [mechanism, name, value, detail]
Trial:
  positions: [1=findings, 2=unchecked]
  keywords: [findings, unchecked]
  defaults: []
  (required): [findings, unchecked]
Unchecked:
  positions: [1=count, 2=what]
  keywords: [count, what]
  defaults: []
  (required): [count, what]
Unlinked:
  positions: [1=edge]
  keywords: [edge]
  defaults: []
  (required): [edge]
Valued:
  positions: [1=node, 2=key, 3=value]
  keywords: [node, key, value]
  defaults: []
  (required): [node, key, value]
edge:
  positions: [1=start, 2=type_, 3=end]
  keywords: [start, type_, end]
  defaults: []
  (required): [start, type_, end]
try_on:
  positions: [1=daemon, 2=path]
  keywords: [daemon, path, today]
  defaults: [today=None]
  (required): [daemon, path]
