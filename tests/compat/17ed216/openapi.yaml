GET /api/findings:
  parameters: [query.daemon=null, query.daemon=string, query.limit=integer, query.offset=integer, query.rule=null,
    query.rule=string, query.search=string, query.status=string]
  defaults: [query.status=open, query.search=, query.offset=0, query.limit=50]
  (required): []
  body: {}
  responses:
    '200':
      .: [findings=array, 'findings[]=object', next_offset=integer, total=integer]
      .findings[]: [about=array, 'about[]=string', change=array, 'change[]=string', daemon=string, evidence=array,
        'evidence[]=string', id=string, judgments=array, 'judgments[]=string', moves=array, 'moves[]=string', rule=string,
        signals=array, 'signals[]=object', status=string, summary=string, texts=array, 'texts[]=string', tier=<flag>,
        tier=<propose>, tier=string]
      .findings[].signals[]: [detail=string, mechanism=string, name=string, value=number]
    4XX:
      .: [error=string]
    '503':
      .: [error=string]
GET /api/findings/{finding}:
  parameters: [path.finding=string]
  defaults: []
  (required): [path.finding]
  body: {}
  responses:
    '200':
      .: [about=array, 'about[]=string', change=array, 'change[]=string', daemon=string, evidence=array, 'evidence[]=string',
        history=array, 'history[]=object', id=string, judgments=array, 'judgments[]=string', moves=array, 'moves[]=string',
        offers=array, 'offers[]=object', rule=string, signals=array, 'signals[]=object', status=string, strength=array,
        'strength[]=object', summary=string, texts=array, 'texts[]=string', tier=<flag>, tier=<propose>, tier=string]
      .signals[]: [detail=string, mechanism=string, name=string, value=number]
      .strength[]: [after=number, before=number, claim=string, exact=boolean]
    4XX:
      .: [error=string]
    '503':
      .: [error=string]
POST /api/findings/{finding}/preview:
  parameters: [path.finding=string]
  defaults: []
  (required): [path.finding]
  body:
    .:
      takes: [arguments=object, 'arguments{}=array', 'arguments{}=string', 'arguments{}[]=string', move=null, move=string]
      (required): []
  responses:
    '200':
      .: [change=array, 'change[]=string', strength=array, 'strength[]=object']
      .strength[]: [after=number, before=number, claim=string, exact=boolean]
    4XX:
      .: [error=string]
    '503':
      .: [error=string]
POST /api/findings/{finding}/{action}:
  parameters: [path.action=<accept>, path.action=<note>, path.action=<reject>, path.action=<reopen>, path.action=<snooze>,
    path.action=<undo>, path.action=string, path.finding=string]
  defaults: []
  (required): [path.finding, path.action]
  body:
    .:
      takes: [arguments=object, 'arguments{}=array', 'arguments{}=string', 'arguments{}[]=string', move=null, move=string,
        reason=string, until=string]
      (required): []
  responses:
    '200':
      .: [done=boolean, id=string, message=string, paused=string, status=string]
    4XX:
      .: [error=string]
    '503':
      .: [error=string]
GET /api/claims/{claim}:
  parameters: [path.claim=string]
  defaults: []
  (required): [path.claim]
  body: {}
  responses:
    '200':
      .: [findings=array, 'findings[]=object', id=string, judgments=array, 'judgments[]=object', similar=array,
        'similar[]=object', strength=object, text=string]
      .findings[]: [about=array, 'about[]=string', change=array, 'change[]=string', daemon=string, evidence=array,
        'evidence[]=string', id=string, judgments=array, 'judgments[]=string', moves=array, 'moves[]=string', rule=string,
        signals=array, 'signals[]=object', status=string, summary=string, texts=array, 'texts[]=string', tier=<flag>,
        tier=<propose>, tier=string]
      .findings[].signals[]: [detail=string, mechanism=string, name=string, value=number]
      .judgments[]: [cause=string, claim=string, closes=string, disputed_by=string, id=string, opens=string, outcome=string,
        proposition=string, public=boolean, state=string, subject=string]
    4XX:
      .: [error=string]
    '503':
      .: [error=string]
GET /api/judgments:
  parameters: [query.claim=null, query.claim=string, query.limit=integer, query.offset=integer, query.state=null,
    query.state=string]
  defaults: [query.offset=0, query.limit=50]
  (required): []
  body: {}
  responses:
    '200':
      .: [judgments=array, 'judgments[]=object', next_offset=integer, total=integer]
      .judgments[]: [cause=string, claim=string, closes=string, disputed_by=string, id=string, opens=string, outcome=string,
        proposition=string, public=boolean, state=string, subject=string]
    4XX:
      .: [error=string]
    '503':
      .: [error=string]
GET /api/judgments/{judgment}:
  parameters: [path.judgment=string]
  defaults: []
  (required): [path.judgment]
  body: {}
  responses:
    '200':
      .: [cause=string, claim=string, closes=string, confidence=number, disputed_by=string, fallback=string, falsified_if=string,
        faults=array, 'faults[]=string', id=string, missing=array, 'missing[]=string', obstacles=array, 'obstacles[]=string',
        opens=string, outcome=string, proposition=string, public=boolean, rationale=string, source=string, state=string,
        subject=string, timeline=array, 'timeline[]=object', why_not_reviewer=string]
      .timeline[]: [act=string, actor=string, at=string, available_at=string, kind=string, seq=integer, text=string]
    4XX:
      .: [error=string]
    '503':
      .: [error=string]
POST /api/judgments/{judgment}/settle:
  parameters: [path.judgment=string]
  defaults: []
  (required): [path.judgment, body]
  body:
    .:
      takes: [outcome=<false>, outcome=<inconclusive>, outcome=<invalidated>, outcome=<true>, outcome=string, reason=string,
        source=null, source=string]
      (required): [outcome, reason]
  responses:
    '200':
      .: [cause=string, claim=string, closes=string, disputed_by=string, id=string, opens=string, outcome=string,
        proposition=string, public=boolean, state=string, subject=string]
    4XX:
      .: [error=string]
    '503':
      .: [error=string]
POST /api/judgments/{judgment}/dispute:
  parameters: [path.judgment=string]
  defaults: []
  (required): [path.judgment, body]
  body:
    .:
      takes: [reason=string]
      (required): [reason]
  responses:
    '200':
      .: [cause=string, claim=string, closes=string, disputed_by=string, id=string, opens=string, outcome=string,
        proposition=string, public=boolean, state=string, subject=string]
    4XX:
      .: [error=string]
    '503':
      .: [error=string]
POST /api/judgments/{judgment}/append:
  parameters: [path.judgment=string]
  defaults: []
  (required): [path.judgment, body]
  body:
    .:
      takes: [text=string]
      (required): [text]
  responses:
    '200':
      .: [cause=string, claim=string, closes=string, disputed_by=string, id=string, opens=string, outcome=string,
        proposition=string, public=boolean, state=string, subject=string]
    4XX:
      .: [error=string]
    '503':
      .: [error=string]
GET /api/calibration:
  parameters: []
  defaults: []
  (required): []
  body: {}
  responses:
    '200':
      .: [daemons=array, 'daemons[]=object', subject=object]
      .daemons[]: [bins=array, 'bins[]=object', brier=number, name=string, reliability=number, settled=integer]
      .daemons[].bins[]: [came_true=number, confidence=number, count=integer]
      .subject: [bins=array, 'bins[]=object', brier=number, name=string, reliability=number, settled=integer]
      .subject.bins[]: [came_true=number, confidence=number, count=integer]
    4XX:
      .: [error=string]
    '503':
      .: [error=string]
GET /api/daemons:
  parameters: []
  defaults: []
  (required): []
  body: {}
  responses:
    '200':
      .: [daemons=array, 'daemons[]=object']
      .daemons[]: [name=string, state=<active>, state=<paused>, state=string]
    4XX:
      .: [error=string]
    '503':
      .: [error=string]
POST /api/daemons/{daemon}/pause:
  parameters: [path.daemon=string]
  defaults: []
  (required): [path.daemon]
  body:
    .:
      takes: [reason=string]
      (required): []
  responses:
    '200':
      .: [name=string, state=<active>, state=<paused>, state=string]
    4XX:
      .: [error=string]
    '503':
      .: [error=string]
POST /api/daemons/{daemon}/resume:
  parameters: [path.daemon=string]
  defaults: []
  (required): [path.daemon]
  body:
    .:
      takes: [again=array, 'again[]=string', reason=string, without=array, 'without[]=string']
      (required): []
  responses:
    '200':
      .: [name=string, state=<active>, state=<paused>, state=string]
    4XX:
      .: [error=string]
    '503':
      .: [error=string]
GET /api/log:
  parameters: [query.before=integer, query.before=null, query.limit=integer, query.subject=null, query.subject=string]
  defaults: [query.limit=50]
  (required): []
  body: {}
  responses:
    '200':
      .: [events=array, 'events[]=object', next_before=integer]
      .events[]: [at=string, kind=string, seq=integer, subject=string, text=string]
    4XX:
      .: [error=string]
    '503':
      .: [error=string]
GET /api/digest:
  parameters: []
  defaults: []
  (required): []
  body: {}
  responses:
    '200': {}
    4XX:
      .: [error=string]
    '503':
      .: [error=string]
