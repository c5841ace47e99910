CREATE FULLTEXT INDEX <<name>> IF NOT EXISTS FOR (n:<<labels>>) ON EACH [n.<<first>>{{others:, n.<<others>>}}]
OPTIONS {indexConfig: {`fulltext.analyzer`: $analyzer}}
