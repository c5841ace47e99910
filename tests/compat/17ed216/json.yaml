demo -> exit 0:
  .: [browser, findings=array, 'findings[]=object']
  .findings[]: [about=array, 'about[]=string', basis=string, change=array, 'change[]=string', content_hash=string,
    created_at=string, daemon=string, daemon_version=string, evidence=array, 'evidence[]=string', id=string, instruction_hash,
    judgments=array, load=number, model, moves=array, 'moves[]=string', opened_at=string, rule=string, run=string,
    second_opinion, signals=array, 'signals[]=object', snoozed_until, status=string, status_at=string, status_by,
    status_reason, summary=string, texts=array, 'texts[]=string', tier=string]
  .findings[].signals[]: [detail=string, mechanism=string, model=string, name=string, value=number]
accept {same-claim} --as Ada --dry-run -> exit 0:
  .: [change=array, 'change[]=string', id=string, strength=array, 'strength[]=object']
  .strength[]: [after=number, before=number, claim=string, exact=boolean, text=string]
show {same-claim} -> exit 0:
  .: [about=array, 'about[]=string', basis=string, browser=string, change=array, 'change[]=string', content_hash=string,
    created_at=string, daemon=string, daemon_version=string, evidence=array, 'evidence[]=string', history=array,
    'history[]=object', id=string, instruction_hash, judgments=array, load=number, model, moves=array, offers=array,
    opened_at=string, origins=object, rule=string, run=string, second_opinion, signals=array, 'signals[]=object',
    snoozed_until, status=string, status_at=string, status_by, status_reason, strength=array, 'strength[]=object',
    summary=string, texts=array, 'texts[]=string', tier=string, undecided=boolean, undoable=boolean]
  .history[]: [actor=string, at=string, kind=string, reason=string, seq=integer]
  .origins: [disabled-1=string, disabled-2=string]
  .signals[]: [detail=string, mechanism=string, model=string, name=string, value=number]
  .strength[]: [after=number, before=number, claim=string, exact=boolean, text=string]
accept {same-claim} --as Ada --reason Alike. -> exit 0:
  .: [change=array, 'change[]=string', done=boolean, id=string, message=string, paused, status=string]
accept {expired} --as Ada --move reaffirm --with valid_until={later} -> exit 0:
  .: [change=array, 'change[]=string', done=boolean, id=string, message=string, paused, status=string]
undo {expired} --as Ada -> exit 0:
  .: [change=array, 'change[]=string', done=boolean, id=string, message=string, paused, status=string]
reject {existing-descent} --as Ada --reason No. -> exit 0:
  .: [change=array, done=boolean, id=string, message=string, paused, status=string]
reject {unsupported-value} --as Ada --reason No. -> exit 0:
  .: [change=array, done=boolean, id=string, message=string, paused, status=string]
reopen {unsupported-value} --as Ada -> exit 0:
  .: [change=array, done=boolean, id=string, message=string, paused, status=string]
snooze {sorry-frontier} --as Ada --until 3d -> exit 0:
  .: [change=array, done=boolean, id=string, message=string, paused, status=string]
note {circular-support} --as Ada --text Later. -> exit 0:
  .: [change=array, done=boolean, id=string, message=string, paused, status=string]
show {circular-support} -> exit 0:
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
queue --snoozed -> exit 0:
  .: [findings=array, 'findings[]=object']
  .findings[]: [about=array, 'about[]=string', basis=string, change=array, content_hash=string, created_at=string,
    daemon=string, daemon_version=string, evidence=array, 'evidence[]=string', id=string, instruction_hash, judgments=array,
    load=number, model, moves=array, 'moves[]=string', opened_at=string, rule=string, run=string, second_opinion,
    signals=array, snoozed_until=string, status=string, status_at=string, status_by, status_reason, summary=string,
    texts=array, 'texts[]=string', tier=string]
accept {existing-descent} --as Ada -> exit 1: {}
show f-00000000 -> exit 2: {}
queue --no-such-option -> exit 2: {}
import {home}/tea.csv --as Ada -> exit 0:
  .: [added=object, differences=array, dry_run=boolean, edited=integer, errors=array, files=integer, likely_moderators=array,
    moved=array, skipped=array, 'skipped[]=string', unchanged=integer]
  .added: [arguments=integer, authors=integer, claims=integer, links=integer, sources=integer]
import {home}/moved.csv {home}/wrong.json --as Ada --dry-run -> exit 2:
  .: [added=object, differences=array, dry_run=boolean, edited=integer, errors=array, 'errors[]=string', files=integer,
    likely_moderators=array, moved=array, skipped=array, unchanged=integer]
retractions {home}/notices.csv --as Ada -> exit 0:
  .: [dry_run=boolean, matches=array, 'matches[]=object', notices=integer, notices_without_doi=integer, sources=integer,
    sources_without_doi=integer]
  .matches[]: [cited_by=array, 'cited_by[]=string', notice=object, outcome=string, source=string, title=string]
  .matches[].notice: [date=string, doi=string, nature=string, reason=string]
export -> exit 0:
  .: [arguments=array, 'arguments[]=object', authors=array, 'authors[]=object', claims=array, 'claims[]=object',
    links=array, 'links[]=object', sources=array, 'sources[]=object', version=integer]
  .arguments[]: [attacks=string, id=string, premises=array, 'premises[]=string', supports=string]
  .authors[]: [id=string, name=string, opposes=array, 'opposes[]=string']
  .claims[]: [agreed_by=array, 'agreed_by[]=string', asserted_by=array, 'asserted_by[]=string', attributed_to=array,
    'attributed_to[]=string', cites=array, 'cites[]=string', id=string, kind=string, sorry=boolean, terminus=string,
    text=string, valid_until=string]
  .links[]: [from=string, provenance=object, to=string, type=string]
  .links[].provenance: [accepted_by=string, created_at=string, daemon=string, run=string]
  .sources[]: [doi=string, id=string, published=string, retracted=boolean, retraction_date=string, retraction_doi=string,
    retraction_from=string, retraction_reason=string, title=string, url=string]
export --format aif -> exit 0:
  .: [edges=array, 'edges[]=object', locutions=array, 'locutions[]=object', nodes=array, 'nodes[]=object', participants=array,
    'participants[]=object']
  .edges[]: [edgeID=string, formEdgeID, fromID=string, toID=string]
  .locutions[]: [nodeID=string, personID=string]
  .nodes[]: [nodeID=string, text=string, type=string]
  .participants[]: [firstname=string, participantID=string, surname=string]
check staleness coherence --file {home}/debate.json --fail-on any -> exit 1:
  .: [blocked=array, claims=integer, errors=array, findings=array, 'findings[]=object', skipped=array, unchecked=array,
    'unchecked[]=object']
  .findings[]: [about=array, 'about[]=string', basis=string, change=array, content_hash=string, daemon=string, evidence=array,
    'evidence[]=string', id=string, judgments=array, load=number, locations=array, 'locations[]=object', moves=array,
    'moves[]=string', rule=string, signals=array, 'signals[]=object', summary=string, texts=array, 'texts[]=string',
    tier=string]
  .findings[].locations[]: [file=string, id=string, label=string, line=integer]
  .findings[].signals[]: [detail=string, mechanism=string, model=string, name=string, value=number]
  .unchecked[]: [daemon=string, reason=string, rule=string]
check --format sarif:
  .: [$schema=string, runs=array, 'runs[]=object', version=string]
  .runs[]: [invocations=array, 'invocations[]=object', results=array, 'results[]=object', tool=object]
  .runs[].invocations[]: [executionSuccessful=boolean, toolExecutionNotifications=array, 'toolExecutionNotifications[]=object']
  .runs[].invocations[].toolExecutionNotifications[]: [level=string, message=object]
  .runs[].invocations[].toolExecutionNotifications[].message: [text=string]
  .runs[].results[]: [level=string, locations=array, 'locations[]=object', message=object, partialFingerprints=object,
    properties=object, relatedLocations=array, 'relatedLocations[]=object', ruleId=string, ruleIndex=integer]
  .runs[].results[].locations[]: [message=object, physicalLocation=object]
  .runs[].results[].locations[].message: [text=string]
  .runs[].results[].locations[].physicalLocation: [artifactLocation=object, region=object]
  .runs[].results[].locations[].physicalLocation.artifactLocation: [uri=string, uriBaseId=string]
  .runs[].results[].locations[].physicalLocation.region: [startLine=integer]
  .runs[].results[].message: [text=string]
  .runs[].results[].partialFingerprints: [findingId/v1=string]
  .runs[].results[].properties: [about=array, 'about[]=string', basis=string, evidence=array, 'evidence[]=string',
    moves=array, 'moves[]=string', signals=array, 'signals[]=object', tier=string]
  .runs[].results[].properties.signals[]: [detail=string, mechanism=string, model=string, name=string, value=number]
  .runs[].results[].relatedLocations[]: [id=integer, message=object, physicalLocation=object]
  .runs[].results[].relatedLocations[].message: [text=string]
  .runs[].results[].relatedLocations[].physicalLocation: [artifactLocation=object, region=object]
  .runs[].results[].relatedLocations[].physicalLocation.artifactLocation: [uri=string, uriBaseId=string]
  .runs[].results[].relatedLocations[].physicalLocation.region: [startLine=integer]
  .runs[].tool: [driver=object]
  .runs[].tool.driver: [name=string, rules=array, 'rules[]=object', version=string]
  .runs[].tool.driver.rules[]: [fullDescription=object, help=object, id=string, name=string, properties=object,
    shortDescription=object]
  .runs[].tool.driver.rules[].fullDescription: [text=string]
  .runs[].tool.driver.rules[].help: [text=string]
  .runs[].tool.driver.rules[].properties: [tags=array, 'tags[]=string']
  .runs[].tool.driver.rules[].shortDescription: [text=string]
check staleness coherence --file {home}/debate.json --format csv:
  .: ['"about"', '"basis"', '"change"', '"daemon"', '"evidence"', '"id"', '"load"', '"locations"', '"moves"', '"rule"',
    '"signals"', '"summary"', '"texts"', '"tier"']
queue --format csv:
  .: ['"about"', '"basis"', '"change"', '"created_at"', '"daemon"', '"evidence"', '"id"', '"load"', '"moves"', '"rule"',
    '"second_opinion"', '"signals"', '"snoozed_until"', '"status"', '"summary"', '"texts"', '"tier"']
judgment source add counts --as Bo -> exit 0:
  .: [sources=array, 'sources[]=object']
  .sources[]: [controller=string, name=string, query]
judgment source add claims --as Bo --query 'MATCH (c:Claim) RETURN count(c)' -> exit 0:
  .: [sources=array, 'sources[]=object']
  .sources[]: [controller=string, name=string, query=string]
judgment source list -> exit 0:
  .: [sources=array, 'sources[]=object']
  .sources[]: [controller=string, name=string, query=string]
judgment create --as Dee --public -> exit 0:
  .: [cause, claim, closes, created_at=string, disputed_by, id=string, missing=array, 'missing[]=string', obstacles=array,
    'obstacles[]=string', opens, outcome, proposition, public=boolean, settled_at, state=string, subject=string]
judgment commit {judgment} --as Dee -> exit 1: {}
judgment edit {judgment} --as Dee TERMS --fallback claims -> exit 0:
  .: [cause, claim=string, closes=string, created_at=string, disputed_by, id=string, missing=array, obstacles=array,
    opens=string, outcome, proposition=string, public=boolean, settled_at, state=string, subject=string]
judgment commit {judgment} --as Dee -> exit 0:
  .: [cause, claim=string, closes=string, created_at=string, disputed_by, id=string, missing=array, obstacles=array,
    opens=string, outcome, proposition=string, public=boolean, settled_at, state=string, subject=string]
judgment append {judgment} --as Dee --text 'Bo counts.' -> exit 0:
  .: [cause, claim=string, closes=string, created_at=string, disputed_by, id=string, missing=array, obstacles=array,
    opens=string, outcome, proposition=string, public=boolean, settled_at, state=string, subject=string]
judgment observe {judgment} --as Bo --source counts --value 'It rose.' -> exit 0:
  .: [cause, claim=string, closes=string, created_at=string, disputed_by, id=string, opens=string, outcome, proposition=string,
    public=boolean, settled_at, state=string, subject=string, value=string]
judgment settle {judgment} --as Cy --outcome true --reason Counted. -> exit 0:
  .: [cause, claim=string, closes=string, created_at=string, disputed_by, id=string, missing=array, obstacles=array,
    opens=string, outcome=string, proposition=string, public=boolean, settled_at=string, state=string, subject=string]
judgment calibration --as Dee -> exit 0:
  .: [daemons=array, subject=object]
  .subject: [bins=array, 'bins[]=object', brier=number, name=string, reliability=number, settled=integer]
  .subject.bins[]: [came_true=number, confidence=number, count=integer]
judgment export --as Dee -> exit 0:
  .: [judgments=array, 'judgments[]=object', version=integer]
  .judgments[]: [cause, claim=string, closes=string, commitment=object, committed_at=string, confidence=number,
    created_at=string, disputed=boolean, fallback=string, falsified_if=string, id=string, opens=string, outcome=string,
    proposition=string, public=boolean, rationale=string, salts=object, settled_at=string, source=string, state=string,
    subject=string, timeline=array, 'timeline[]=object', version=integer]
  .judgments[].commitment: [digest=string, key=string, signature=string, terms=object]
  .judgments[].commitment.terms: [claim=string, closes=string, committed_at=string, confidence=number, fallback_digest=string,
    falsified_if=string, forecast, id=string, opens=string, proposition=string, public=boolean, rationale=string,
    source_digest=string]
  .judgments[].salts: [falsified_if=string, proposition=string, rationale=string]
  .judgments[].timeline[]: [act=string, actor=string, at=string, available_at=string, kind=string, seq=integer,
    text=string]
judgment verify {home}/judgments.json -> exit 0:
  .: [faults=array, ok=boolean, records=integer, unproved=array]
judgment dispute {judgment} --as Bo --reason Miscounted. -> exit 0:
  .: [cause, claim=string, closes=string, created_at=string, disputed_by=string, id=string, missing=array, obstacles=array,
    opens=string, outcome=string, proposition=string, public=boolean, settled_at=string, state=string, subject=string]
judgment show {judgment} --as Cy -> exit 0:
  .: [cause, claim=string, closes=string, committed_at=string, confidence=number, created_at=string, digest=string,
    disputed_by=string, erased_at, fallback=string, falsified_if=string, faults=array, id=string, missing=array,
    obstacles=array, opens=string, outcome=string, proposition=string, public=boolean, rationale=string, settled_at=string,
    settled_by=string, so_far, source=string, state=string, subject=string, timeline=array, 'timeline[]=object',
    version=integer, why_not_reviewer]
  .timeline[]: [act=string, actor=string, at=string, available_at=string, kind=string, seq=integer, text=string]
pause stance --as Ada --reason Noisy. -> exit 0:
  .: [changed=boolean, name=string, state=string]
resume stance --as Ada --at-most 1 --of 5 --by {later} --confidence 0.7 --reason Mended. -> exit 0:
  .: [judgment=string, name=string, state=string, withdrawn=integer]
judgment show {forecast} --as Cy -> exit 0:
  .: [cause, claim, closes=string, committed_at=string, confidence=number, created_at=string, digest=string, disputed_by,
    erased_at, fallback, falsified_if=string, faults=array, id=string, missing=array, obstacles=array, opens=string,
    outcome, proposition=string, public=boolean, rationale=string, settled_at, settled_by, so_far=object, source=string,
    state=string, subject=string, timeline=array, 'timeline[]=object', version=integer, why_not_reviewer]
  .so_far: [decided=integer, rejected=integer]
  .timeline[]: [act=string, actor=string, at=string, available_at, kind=string, seq=integer, text]
judgment list -> exit 0:
  .: [judgments=array, 'judgments[]=object']
  .judgments[]: [cause, claim=string, closes=string, created_at=string, disputed_by=string, id=string, opens=string,
    outcome=string, proposition=string, public=boolean, settled_at=string, state=string, subject=string]
run staleness completeness -> exit 0:
  .: [runs=array, 'runs[]=object']
  .runs[]: [blocked=array, 'blocked[]=string', daemon=string, held_back=integer, outcome=string, paused=boolean,
    reason=string, run=string, seen=integer, unchecked=array, 'unchecked[]=string', wrote=object]
  .runs[].wrote: [put to Claude=integer, raised=integer, reopened=integer]
spend -> exit 0:
  .: [blocked=array, 'blocked[]=object', ceilings=object, daemons=array, 'daemons[]=object', day=string, enabled=boolean,
    model=string, total=object, unusable=array, 'unusable[]=object', waiting=object]
  .blocked[]: [cause=string, daemon=string, finding=string, rule=string]
  .ceilings: [calls=integer, tokens=integer, usd=number]
  .daemons[]: [calls=integer, name=string, tokens=integer, usd=number]
  .total: [calls=integer, tokens=integer, usd=number]
  .unusable[]: [cause=string, daemon=string, finding=string, rule=string]
  .waiting: [calls=integer, tokens=integer, usd=number]
pause reuse --as Ada --reason Noisy. -> exit 0:
  .: [changed=boolean, name=string, state=string]
queue -> exit 0:
  .: [findings=array, 'findings[]=object']
  .findings[]: [about=array, 'about[]=string', basis=string, change=array, 'change[]=string', content_hash=string,
    created_at=string, daemon=string, daemon_version=string, evidence=array, 'evidence[]=string', id=string, instruction_hash,
    judgments=array, load=number, model, moves=array, 'moves[]=string', opened_at=string, rule=string, run=string,
    second_opinion, signals=array, 'signals[]=object', snoozed_until, status=string, status_at=string, status_by=string,
    status_reason=string, summary=string, texts=array, 'texts[]=string', tier=string]
  .findings[].signals[]: [detail=string, mechanism=string, model=string, name=string, value=number]
status -> exit 0:
  .: [daemons=array, 'daemons[]=object', plugin_faults=array, readings=object, unfinished_imports=array]
  .daemons[]: [blocked=array, 'blocked[]=string', confirmed=integer, decided=integer, failures=integer, held_back=integer,
    last_outcome=string, last_reason=string, last_run_at=string, name=string, next_run_at, oldest_open_days=integer,
    open=integer, paused_at=string, paused_by=string, paused_reason=string, rejected=integer, rejection_lower_bound=number,
    rules=object, rules_off=array, state=string, threshold=number, unchecked=array, 'unchecked[]=string']
  .daemons[].rules: [existing-descent=object, same-claim=object]
  .daemons[].rules.existing-descent: [decided=integer, rejected=integer]
  .daemons[].rules.same-claim: [decided=integer, rejected=integer]
  .readings: [aged=object, arguments=object, bare_premises=object, borrowing=object, cited=object, claims=object,
    ended=object, fresh=object, links=object, links_by_type=object, residues=object, supported=object, unchecked=object]
  .readings.aged: [accepted=integer, human=integer, machine=integer]
  .readings.arguments: [accepted=integer, human=integer, machine=integer]
  .readings.bare_premises: [accepted=integer, human=integer, machine=integer]
  .readings.borrowing: [accepted=integer, human=integer, machine=integer]
  .readings.cited: [accepted=integer, human=integer, machine=integer]
  .readings.claims: [accepted=integer, human=integer, machine=integer]
  .readings.ended: [accepted=integer, human=integer, machine=integer]
  .readings.fresh: [accepted=integer, human=integer, machine=integer]
  .readings.links: [accepted=integer, human=integer, machine=integer]
  .readings.links_by_type: [AGREES_WITH=object, ALIAS_OF=object, ASSERTS=object, ATTACKS=object, ATTRIBUTED_TO=object,
    CITES=object, CONTRADICTS=object, DISPUTES=object, MISREPRESENTS=object, OPPOSES=object, PREMISE_OF=object,
    REPHRASES=object, REUSES=object, SAME_AS=object, SIMILAR_TO=object, SUPPORTS=object, UNDERCUTS=object, VOTED=object]
  .readings.links_by_type.AGREES_WITH: [accepted=integer, human=integer, machine=integer]
  .readings.links_by_type.ALIAS_OF: [accepted=integer, human=integer, machine=integer]
  .readings.links_by_type.ASSERTS: [accepted=integer, human=integer, machine=integer]
  .readings.links_by_type.ATTACKS: [accepted=integer, human=integer, machine=integer]
  .readings.links_by_type.ATTRIBUTED_TO: [accepted=integer, human=integer, machine=integer]
  .readings.links_by_type.CITES: [accepted=integer, human=integer, machine=integer]
  .readings.links_by_type.CONTRADICTS: [accepted=integer, human=integer, machine=integer]
  .readings.links_by_type.DISPUTES: [accepted=integer, human=integer, machine=integer]
  .readings.links_by_type.MISREPRESENTS: [accepted=integer, human=integer, machine=integer]
  .readings.links_by_type.OPPOSES: [accepted=integer, human=integer, machine=integer]
  .readings.links_by_type.PREMISE_OF: [accepted=integer, human=integer, machine=integer]
  .readings.links_by_type.REPHRASES: [accepted=integer, human=integer, machine=integer]
  .readings.links_by_type.REUSES: [accepted=integer, human=integer, machine=integer]
  .readings.links_by_type.SAME_AS: [accepted=integer, human=integer, machine=integer]
  .readings.links_by_type.SIMILAR_TO: [accepted=integer, human=integer, machine=integer]
  .readings.links_by_type.SUPPORTS: [accepted=integer, human=integer, machine=integer]
  .readings.links_by_type.UNDERCUTS: [accepted=integer, human=integer, machine=integer]
  .readings.links_by_type.VOTED: [accepted=integer, human=integer, machine=integer]
  .readings.residues: [definitional=object, empirical=object, fittingness=object, other=object, value=object]
  .readings.residues.definitional: [accepted=integer, human=integer, machine=integer]
  .readings.residues.empirical: [accepted=integer, human=integer, machine=integer]
  .readings.residues.fittingness: [accepted=integer, human=integer, machine=integer]
  .readings.residues.other: [accepted=integer, human=integer, machine=integer]
  .readings.residues.value: [accepted=integer, human=integer, machine=integer]
  .readings.supported: [accepted=integer, human=integer, machine=integer]
  .readings.unchecked: [accepted=integer, human=integer, machine=integer]
calibrate -> exit 0:
  .: [rules=array, 'rules[]=object', settings_file=string]
  .rules[]: [acceptance=number, accepted=integer, daemon=string, few=boolean, other_model=integer, rejected=integer,
    rule=string, settings=array, 'settings[]=object', signals=array, 'signals[]=object']
  .rules[].settings[]: [accepted=integer, below_current=integer, caveat=string, current=object, options=array, 'options[]=object',
    rejected=integer, section=string, signal=string]
  .rules[].settings[].current: [close_cosine=number, close_words=number, same_cosine=number, same_words=number]
  .rules[].settings[].options[]: [avoids=integer, costs=integer, threshold=number, toml=string]
  .rules[].signals[]: [bands=array, 'bands[]=object', signal=string]
  .rules[].signals[].bands[]: [acceptance=number, accepted=integer, below=number, from=number, rejected=integer]
digest -> exit 0:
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
strength close -> exit 0:
  .: [against=array, 'against[]=object', attack=number, base=number, base_reason=string, claim=string, exact=boolean,
    for=array, 'for[]=object', same_as=array, strength=number, support=number, text=string, undercuts=array]
  .against[]: [argument=string, counted=boolean, premises=array, 'premises[]=object', repeats, strength=number,
    target, type=string, undercut=boolean, why_not]
  .against[].premises[]: [claim=string, counts_as=number, strength=number, text=string]
  .for[]: [argument=string, counted=boolean, premises=array, 'premises[]=object', repeats, strength=number, target,
    type=string, undercut=boolean, why_not]
  .for[].premises[]: [claim=string, counts_as=number, strength=number, text=string]
strength disabled-1 -> exit 0:
  .: [against=array, attack=number, base=number, base_reason=string, claim=string, exact=boolean, for=array, same_as=array,
    'same_as[]=string', strength=number, support=number, text=string, undercuts=array]
init -> exit 0:
  .: [doubts=array, left_out=array, mapping=object, written=boolean]
  .mapping: [claim=object, links=object]
  .mapping.claim: [id=string, label=string, text=string]
  .mapping.links: [SUPPORTS=string]
doctor -> exit 0:
  .: [checks=array, 'checks[]=object', ok=boolean]
  .checks[]: [check=string, level=string, message=string]
browser --no-open -> exit 0:
  .: [browser=string, files=object, link=string, queries=array, 'queries[]=string']
  .files: [csv=string, style=string, zip=string]
log --limit 1000 -> exit 0:
  .: [events=array, 'events[]=object', next_before]
  .events[]: [actor=string, at=string, hash=string, kind=string, payload=object, reason=string, seq=integer, subject=string,
    text=string]
  .events[].payload: [about=array, 'about[]=string', added=object, arguments=integer, authors=integer, available_at=string,
    cause=string, change=array, 'change[]=object', claims=integer, content_hash=string, contested=boolean, created_at=string,
    daemon=string, date=string, decided_by=string, decided_in=integer, digest=string, earlier_keys=integer, evidence=array,
    'evidence[]=integer', fields=array, 'fields[]=string', file=string, from=string, has_query=boolean, instruction_hash=string,
    key=string, later_key=boolean, links=integer, model=string, move=string, notice=string, operations=integer,
    origins=integer, outcome=string, paths=array, 'paths[]=string', record=string, records=array, 'records[]=string',
    rule=string, rules_off=array, run=string, signature=string, source=string, sources=integer, status=string, terms=object,
    tokens=integer, until=string, verdict=string, version=integer, wrote=object]
  .events[].payload.added: [arguments=integer, authors=integer, claims=integer, links=integer, sources=integer]
  .events[].payload.change[]: [after=string, before=string, edge=object, is=string, key=string, node=object, props=object]
  .events[].payload.change[].edge: [end=array, 'end[]=string', is=string, start=array, 'start[]=string', type=string]
  .events[].payload.change[].node: [id=string, is=string, label=string]
  .events[].payload.change[].props: [is=string, values=object]
  .events[].payload.change[].props.values: [accepted_by=string, created_at=string, daemon=string, run=string]
  .events[].payload.terms: [claim=string, closes=string, committed_at=string, confidence=number, fallback_digest=string,
    falsified_if=string, forecast=string, id=string, opens=string, proposition=string, public=boolean, rationale=string,
    source_digest=string]
  .events[].payload.wrote: [committed=integer, put to Claude=integer, raised=integer, reopened=integer]
log --limit 1 -> exit 0:
  .: [events=array, 'events[]=object', next_before=integer]
  .events[]: [actor=string, at=string, hash=string, kind=string, payload=object, reason=string, seq=integer, subject=string,
    text=string]
  .events[].payload: [cause=string]
log verify -> exit 0:
  .: [erased=integer, events=integer, faults=array, head=string, notes=array, ok=boolean, unlisted=integer]
log export:
  .: [actor=string, actor_digest=string, actor_salt=string, at=string, hash=string, head=boolean, kind=string, payload=string,
    payload_digest=string, payload_salt=string, previous=string, reason=string, reason_digest=string, reason_salt=string,
    seq=integer, subject=string, version=integer]
health -> exit 1:
  .: [daemons=array, 'daemons[]=object', database=string, detail=string, faults=array, 'faults[]=string', healthy=boolean,
    scheduler=string]
  .daemons[]: [last_run_at=string, name=string, state=string]
reviewer add Cy -> exit 0:
  .: [link=string, name=string, token=string]
reviewer list -> exit 0:
  .: [reviewers=array, 'reviewers[]=object']
  .reviewers[]: [added_at=string, name=string]
audit -> exit 1:
  .: [faults=array, 'faults[]=object', unchecked=array]
  .faults[]: [item=string, message=string, value=string]
purge staleness --yes --as Ada -> exit 0:
  .: [daemons=array, 'daemons[]=string', left=object, removed=object]
  .removed: [decisions=integer, embeddings=integer, findings=integer, links=integer, runs=integer]
log verify -> exit 1:
  .: [erased=integer, events=integer, faults=array, 'faults[]=string', head=string, notes=array, 'notes[]=string',
    ok=boolean, unlisted=integer]
log reanchor --as Ada --reason Restored. -> exit 0:
  .: [event=integer]
db status -> exit 0:
  .: [browser, password, running=boolean, uri, username]
db stop -> exit 0:
  .: [browser, password, running=boolean, uri, username]
db backup {home}/backup.zip -> exit 0:
  .: [bytes=integer, file=string, made_at=string]
db restore {home}/backup.zip --yes -> exit 0:
  .: [home=string, made_at=string, set_aside=string]
