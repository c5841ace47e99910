GET /api/findings?limit=200 -> 200:
  .: [findings=array, 'findings[]=object', limit=integer, next_offset, offset=integer, total=integer]
  .findings[]: [about=array, 'about[]=string', basis=string, change=array, 'change[]=string', content_hash=string,
    created_at=string, daemon=string, daemon_version=string, evidence=array, 'evidence[]=string', id=string, instruction_hash,
    judgments=array, load=number, model, moves=array, 'moves[]=string', opened_at=string, rule=string, run=string,
    second_opinion, signals=array, 'signals[]=object', snoozed_until, status=string, status_at=string, status_by=string,
    status_reason=string, summary=string, texts=array, 'texts[]=string', tier=string]
  .findings[].signals[]: [detail=string, mechanism=string, model=string, name=string, value=number]
GET /api/findings?limit=1 -> 200:
  .: [findings=array, 'findings[]=object', limit=integer, next_offset=integer, offset=integer, total=integer]
  .findings[]: [about=array, 'about[]=string', basis=string, change=array, content_hash=string, created_at=string,
    daemon=string, daemon_version=string, evidence=array, 'evidence[]=string', id=string, instruction_hash, judgments=array,
    load=number, model, moves=array, 'moves[]=string', opened_at=string, rule=string, run=string, second_opinion,
    signals=array, snoozed_until, status=string, status_at=string, status_by, status_reason, summary=string, texts=array,
    'texts[]=string', tier=string]
GET /api/findings?status=accepted -> 200:
  .: [findings=array, 'findings[]=object', limit=integer, next_offset, offset=integer, total=integer]
  .findings[]: [about=array, 'about[]=string', basis=string, change=array, 'change[]=string', content_hash=string,
    created_at=string, daemon=string, daemon_version=string, evidence=array, 'evidence[]=string', id=string, instruction_hash,
    judgments=array, load=number, model, moves=array, opened_at=string, rule=string, run=string, second_opinion,
    signals=array, 'signals[]=object', snoozed_until, status=string, status_at=string, status_by=string, status_reason=string,
    summary=string, texts=array, 'texts[]=string', tier=string]
  .findings[].signals[]: [detail=string, mechanism=string, model=string, name=string, value=number]
GET /api/findings/{circular-support} -> 200:
  .: [about=array, 'about[]=string', basis=string, browser=string, change=array, content_hash=string, created_at=string,
    daemon=string, daemon_version=string, evidence=array, 'evidence[]=string', history=array, 'history[]=object',
    id=string, instruction_hash, judgments=array, load=number, model, moves=array, 'moves[]=string', offers=array,
    'offers[]=object', opened_at=string, origins=object, rule=string, run=string, second_opinion, signals=array,
    snoozed_until, status=string, status_at=string, status_by, status_reason, strength=array, 'strength[]=object',
    summary=string, texts=array, 'texts[]=string', tier=string, undecided=boolean, undoable=boolean]
  .history[]: [actor=string, at=string, kind=string, reason=string, seq=integer]
  .offers[]: [arguments=array, 'arguments[]=array', 'arguments[][]=string', change=array, 'change[]=string', command=string,
    meaning=string, move=string, needs_reason=boolean, parameters=array, strength=array, 'strength[]=object']
  .offers[].strength[]: [after=number, before=number, claim=string, exact=boolean, text=string]
  .origins: [cafes=string, crowds=string, lively=string]
  .strength[]: [after=number, before=number, claim=string, exact=boolean, text=string]
GET /api/findings/{misrepresentation} -> 200:
  .: [about=array, 'about[]=string', basis=string, browser=string, change=array, 'change[]=string', content_hash=string,
    created_at=string, daemon=string, daemon_version=string, evidence=array, 'evidence[]=string', history=array,
    'history[]=object', id=string, instruction_hash, judgments=array, load=number, model, moves=array, offers=array,
    opened_at=string, origins=object, rule=string, run=string, second_opinion, signals=array, 'signals[]=object',
    snoozed_until, status=string, status_at=string, status_by, status_reason, strength=array, 'strength[]=object',
    summary=string, texts=array, 'texts[]=string', tier=string, undecided=boolean, undoable=boolean]
  .history[]: [actor=string, at=string, kind=string, reason=string, seq=integer]
  .origins: [fewer-lorries=string, no-lorries=string]
  .signals[]: [detail=string, mechanism=string, model=string, name=string, value=number]
  .strength[]: [after=number, before=number, claim=string, exact=boolean, text=string]
GET /api/claims/close -> 200:
  .: [authors=array, 'authors[]=object', findings=array, 'findings[]=object', id=string, judgments=array, 'judgments[]=object',
    links=array, properties=object, provenance, similar=array, 'similar[]=object', sources=array, strength=object,
    text=string]
  .authors[]: [id=string, name=string, outgoing=boolean, provenance, type=string]
  .findings[]: [about=array, 'about[]=string', basis=string, change=array, content_hash=string, created_at=string,
    daemon=string, daemon_version=string, evidence=array, 'evidence[]=string', id=string, instruction_hash, judgments=array,
    load=number, model, moves=array, 'moves[]=string', opened_at=string, rule=string, run=string, second_opinion,
    signals=array, snoozed_until, status=string, status_at=string, status_by, status_reason, summary=string, texts=array,
    'texts[]=string', tier=string]
  .judgments[]: [cause, claim=string, closes=string, created_at=string, disputed_by=string, id=string, opens=string,
    outcome=string, proposition=string, public=boolean, settled_at=string, state=string, subject=string]
  .properties: [kind=string, origin=string]
  .similar[]: [cosine=number, id=string, outgoing=boolean, provenance=object, text=string, type=string]
  .similar[].provenance: [created_at=string, daemon=string, run=string]
  .strength: [against=array, 'against[]=object', attack=number, base=number, base_reason=string, claim=string, exact=boolean,
    for=array, 'for[]=object', same_as=array, strength=number, support=number, text=string, undercuts=array]
  .strength.against[]: [argument=string, counted=boolean, premises=array, 'premises[]=object', repeats, strength=number,
    target, type=string, undercut=boolean, why_not]
  .strength.against[].premises[]: [claim=string, counts_as=number, strength=number, text=string]
  .strength.for[]: [argument=string, counted=boolean, premises=array, 'premises[]=object', repeats, strength=number,
    target, type=string, undercut=boolean, why_not]
  .strength.for[].premises[]: [claim=string, counts_as=number, strength=number, text=string]
GET /api/claims/on-foot -> 200:
  .: [authors=array, 'authors[]=object', findings=array, 'findings[]=object', id=string, judgments=array, links=array,
    properties=object, provenance, similar=array, sources=array, 'sources[]=object', strength=object, text=string]
  .authors[]: [id=string, name=string, outgoing=boolean, provenance, type=string]
  .findings[]: [about=array, 'about[]=string', basis=string, change=array, content_hash=string, created_at=string,
    daemon=string, daemon_version=string, evidence=array, 'evidence[]=string', id=string, instruction_hash, judgments=array,
    load=number, model, moves=array, 'moves[]=string', opened_at=string, rule=string, run=string, second_opinion,
    signals=array, snoozed_until, status=string, status_at=string, status_by, status_reason, summary=string, texts=array,
    'texts[]=string', tier=string]
  .properties: [kind=string, origin=string]
  .sources[]: [id=string, outgoing=boolean, provenance, published=string, title=string, type=string, url=string]
  .strength: [against=array, attack=number, base=number, base_reason=string, claim=string, exact=boolean, for=array,
    same_as=array, strength=number, support=number, text=string, undercuts=array]
GET /api/claims/disabled-1 -> 200:
  .: [authors=array, 'authors[]=object', findings=array, 'findings[]=object', id=string, judgments=array, links=array,
    'links[]=object', properties=object, provenance, similar=array, 'similar[]=object', sources=array, strength=object,
    text=string]
  .authors[]: [id=string, name=string, outgoing=boolean, provenance, type=string]
  .findings[]: [about=array, 'about[]=string', basis=string, change=array, 'change[]=string', content_hash=string,
    created_at=string, daemon=string, daemon_version=string, evidence=array, 'evidence[]=string', id=string, instruction_hash,
    judgments=array, load=number, model, moves=array, opened_at=string, rule=string, run=string, second_opinion,
    signals=array, 'signals[]=object', snoozed_until, status=string, status_at=string, status_by=string, status_reason=string,
    summary=string, texts=array, 'texts[]=string', tier=string]
  .findings[].signals[]: [detail=string, mechanism=string, model=string, name=string, value=number]
  .links[]: [id=string, outgoing=boolean, provenance=object, text=string, type=string]
  .links[].provenance: [accepted_by=string, created_at=string, daemon=string, run=string]
  .properties: [kind=string, origin=string]
  .similar[]: [cosine=number, id=string, outgoing=boolean, provenance=object, text=string, type=string]
  .similar[].provenance: [created_at=string, daemon=string, run=string]
  .strength: [against=array, attack=number, base=number, base_reason=string, claim=string, exact=boolean, for=array,
    same_as=array, 'same_as[]=string', strength=number, support=number, text=string, undercuts=array]
GET /api/daemons -> 200:
  .: [daemons=array, 'daemons[]=object', plugin_faults=array, unfinished_imports=array]
  .daemons[]: [blocked=array, 'blocked[]=string', confirmed=integer, decided=integer, failures=integer, held_back=integer,
    last_outcome=string, last_reason=string, last_run_at=string, max_open=integer, min_decisions=integer, name=string,
    next_run_at=string, oldest_open_days=integer, open=integer, paused_at=string, paused_by=string, paused_reason=string,
    purpose=string, rejected=integer, rejection_lower_bound=number, rejections=array, 'rejections[]=object', rule_names=array,
    'rule_names[]=string', rules=object, rules_off=array, state=string, threshold=number, unchecked=array, 'unchecked[]=string']
  .daemons[].rejections[]: [at=string, lower_bound=number, rate=number, rejected=boolean, rule=string]
  .daemons[].rules: [existing-descent=object, same-claim=object]
  .daemons[].rules.existing-descent: [decided=integer, rejected=integer]
  .daemons[].rules.same-claim: [decided=integer, rejected=integer]
GET /api/log -> 200:
  .: [events=array, 'events[]=object', next_before=integer]
  .events[]: [actor=string, at=string, hash=string, kind=string, reason=string, seq=integer, subject=string, text=string]
GET /api/digest -> 200:
  .: [closed=object, daemons=array, 'daemons[]=object', decided=object, interrupts=object, last_event=integer, new=object,
    since=string, until=string, waiting=integer]
  .closed: [by_kind=object, count=integer]
  .daemons[]: [blocked=array, 'blocked[]=string', failed_runs=integer, held_back=integer, last_run_at=string, name=string,
    new=integer, quiet_because=string, state=string, unchecked=array, 'unchecked[]=string', waiting=integer]
  .decided: [by_kind=object, count=integer, items=array, 'items[]=object']
  .decided.by_kind: [accepted=integer, noted=integer, rejected=integer, reopened=integer, snoozed=integer, undone=integer]
  .decided.items[]: [at=string, by=string, id=string, kind=string, reason=string, rule=string]
  .interrupts: [count=integer, items=array, 'items[]=object']
  .interrupts.items[]: [at=string, cause=string, event=integer, subject=string, text=string]
  .new: [by_daemon=object, count=integer, items=array, 'items[]=object']
  .new.by_daemon: [coherence=integer, completeness=integer, reuse=integer, staleness=integer, stance=integer, strawman=integer,
    upkeep=integer]
  .new.items[]: [daemon=string, id=string, rule=string, status=string, summary=string, text=string]
GET /api/judgments?limit=1 -> 200:
  .: [judgments=array, 'judgments[]=object', next_offset=integer, total=integer]
  .judgments[]: [cause, claim, closes=string, created_at=string, disputed_by, id=string, opens=string, outcome,
    proposition, public=boolean, settled_at, state=string, subject=string]
GET /api/judgments/{judgment} -> 200:
  .: [cause, claim=string, closes=string, committed_at=string, confidence=number, created_at=string, digest=string,
    disputed_by=string, erased_at, fallback=string, falsified_if=string, faults=array, id=string, missing=array,
    obstacles=array, opens=string, outcome=string, proposition=string, public=boolean, rationale=string, settled_at=string,
    settled_by=string, so_far, source=string, state=string, subject=string, timeline=array, 'timeline[]=object',
    version=integer, why_not_reviewer]
  .timeline[]: [act=string, actor=string, at=string, available_at=string, kind=string, seq=integer, text=string]
GET /api/judgments/{forecast} -> 200:
  .: [cause, claim, closes=string, committed_at=string, confidence=number, created_at=string, digest=string, disputed_by,
    erased_at, fallback, falsified_if=string, faults=array, id=string, missing=array, obstacles=array, opens=string,
    outcome, proposition=string, public=boolean, rationale=string, settled_at, settled_by, so_far=object, source=string,
    state=string, subject=string, timeline=array, 'timeline[]=object', version=integer, why_not_reviewer]
  .so_far: [decided=integer, rejected=integer]
  .timeline[]: [act=string, actor=string, at=string, available_at, kind=string, seq=integer, text]
POST /api/findings/{expired}/preview -> 200:
  .: [change=array, 'change[]=string', id=string, strength=array, 'strength[]=object']
  .strength[]: [after=number, before=number, claim=string, exact=boolean, text=string]
POST /api/findings/{expired}/accept -> 200:
  .: [change=array, 'change[]=string', done=boolean, id=string, message=string, paused, status=string]
POST /api/findings/{expired}/undo -> 200:
  .: [change=array, 'change[]=string', done=boolean, id=string, message=string, paused, status=string]
POST /api/findings/{undefended-premise}/reject -> 200:
  .: [change=array, done=boolean, id=string, message=string, paused, status=string]
POST /api/findings/{undefended-premise}/reopen -> 200:
  .: [change=array, done=boolean, id=string, message=string, paused, status=string]
POST /api/findings/{undefended-premise}/note -> 200:
  .: [change=array, done=boolean, id=string, message=string, paused, status=string]
POST /api/findings/{undefended-premise}/snooze -> 200:
  .: [change=array, done=boolean, id=string, message=string, paused, status=string]
POST /api/judgments/{judgment}/append -> 200:
  .: [cause, claim=string, closes=string, created_at=string, disputed_by=string, id=string, opens=string, outcome=string,
    proposition=string, public=boolean, settled_at=string, state=string, subject=string]
POST /api/judgments/{judgment}/settle -> 200:
  .: [cause, claim=string, closes=string, created_at=string, disputed_by, id=string, opens=string, outcome=string,
    proposition=string, public=boolean, settled_at=string, state=string, subject=string]
GET /api/calibration -> 200:
  .: [daemons=array, subject=object]
  .subject: [bins=array, 'bins[]=object', brier=number, name=string, reliability=number, settled=integer]
  .subject.bins[]: [came_true=number, confidence=number, count=integer]
POST /api/judgments/{judgment}/dispute -> 200:
  .: [cause, claim=string, closes=string, created_at=string, disputed_by=string, id=string, opens=string, outcome=string,
    proposition=string, public=boolean, settled_at=string, state=string, subject=string]
POST /api/findings/{supports-and-attacks}/accept -> 409:
  .: [change=array, done=boolean, error=string, id=string, message=string, paused, status=string]
GET /api/findings/f-00000000 -> 404:
  .: [error=string]
GET /api/findings?limit=0 -> 400:
  .: [error=string]
GET /healthz -> 200:
  .: [daemons=array, 'daemons[]=object', database=string, faults=array, healthy=boolean, scheduler=string]
  .daemons[]: [last_run_at=string, name=string, state=string]
GET /metrics:
  .: [daemons_consecutive_failures, daemons_database_up, daemons_healthy, daemons_held_back_findings, daemons_last_run_timestamp_seconds,
    daemons_log_broken, daemons_open_findings, daemons_scheduler_up, daemons_spend_today_calls, daemons_spend_today_tokens,
    daemons_spend_today_usd, daemons_state, daemons_window_decisions, daemons_window_rejections]
health -> exit 0:
  .: [daemons=array, 'daemons[]=object', database=string, detail=string, faults=array, healthy=boolean, scheduler=string]
  .daemons[]: [last_run_at=string, name=string, state=string]
POST /api/daemons/stance/resume -> 200:
  .: [name=string, state=string, withdrawn=integer]
POST /api/daemons/stance/pause -> 200:
  .: [changed=boolean, name=string, state=string]
reviewer revoke Cy -> exit 0:
  .: [name=string, revoked=integer]
GET /api/daemons -> 401:
  .: [error=string]
