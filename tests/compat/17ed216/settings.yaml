.:
  takes: [brakes=object, coherence=object, completeness=object, daemons=object, 'daemons{}=object', embedding=object,
    importing=object, judgments=object, llm=object, logging=object, mapping=null, mapping=object, neutral_authors=array,
    'neutral_authors[]=string', nli=object, notify=object, reuse=object, shapes=array, 'shapes[]=string', staleness=object,
    stance=object, strawman=object, upkeep=object, web=object]
  (required): []
.brakes:
  takes: [expire_days=integer, max_failures=integer, max_open=integer, min_decisions=integer, threshold=number,
    window=integer, z=number]
  (required): []
.coherence:
  takes: [contradiction=number, cosine=number, other_words=integer]
  (required): []
.completeness:
  takes: [content_words=integer, value_score=number]
  (required): []
.daemons{}:
  takes: [cron=null, cron=string, every=number, full_pass_every=number, memory_limit=integer, memory_limit=string,
    off=array, 'off[]=string', time_limit=number]
  (required): []
.embedding:
  takes: [file=string, folder=null, folder=string, model=string, revision=string]
  (required): []
.importing:
  takes: [max_megabytes=integer, moderator_questions=integer, moderator_share=number, placeholder=string]
  (required): []
.judgments:
  takes: [query_time_limit=number, retention_days=integer, retention_days=null]
  (required): []
.llm:
  takes: [cache_read_factor=number, cache_write_factor=number, enabled=boolean, max_answer_tokens=integer, max_calls_per_day=integer,
    max_tokens_per_day=integer, max_usd_per_day=null, max_usd_per_day=number, model=string, timeout=number, usd_per_million_input=null,
    usd_per_million_input=number, usd_per_million_output=null, usd_per_million_output=number]
  (required): []
.logging:
  takes: [format=<json>, format=<text>, format=string]
  (required): []
.mapping:
  takes: [argument=null, argument=object, 'argument{}=string', author=object, 'author{}=string', claim=object, 'claim{}=string',
    kinds=object, 'kinds{}=string', links=object, 'links{}=object', source=object, 'source{}=string']
  (required): []
.mapping.argument:
  takes: [id=string, label=array, label=null, 'label[]=string']
  (required): []
.mapping.author:
  takes: [id=string, label=array, label=null, 'label[]=string']
  (required): []
.mapping.claim:
  takes: [id=string, label=array, label=null, 'label[]=string']
  (required): []
.mapping.links{}:
  takes: [argument=array, argument=null, 'argument[]=string', reversed=boolean, type=array, 'type[]=string', where=object]
  (required): [type]
.mapping.source:
  takes: [id=string, label=array, label=null, 'label[]=string']
  (required): []
.nli:
  takes: [enabled=boolean, file=string, folder=null, folder=string, model=string, revision=string]
  (required): []
.notify:
  takes: [digest_at=string, urls=array, 'urls[]=string']
  (required): []
.reuse:
  takes: [close_cosine=number, close_words=number, entailment=number, nli_cosine=number, nli_words=number, one_way_entailment=number,
    same_cosine=number, same_words=number]
  (required): []
.staleness:
  takes: [horizon_days=object]
  (required): []
.staleness.horizon_days:
  takes: [fact=integer, policy=integer, policy=null, question=integer, question=null, unknown=integer, value=integer,
    value=null]
  (required): []
.stance:
  takes: [echo_cosine=number, echo_words=number, entailment=number, min_attacks=integer, reported_cosine=number]
  (required): []
.strawman:
  takes: [contradiction=number, cosine=number, entailment=number, other_words=integer]
  (required): []
.upkeep:
  takes: [name_cosine=number, similar_cosine=number]
  (required): []
.web:
  takes: [host=string, port=integer, url=null, url=string]
  (required): []
