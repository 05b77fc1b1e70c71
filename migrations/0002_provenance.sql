-- How a kind's own check reads an answer: '' byte for byte, 'tokens', or 'never'.
ALTER TABLE case_lists ADD own_check TEXT NOT NULL DEFAULT '';
UPDATE case_lists SET own_check = CASE kind WHEN 'generic' THEN 'tokens' WHEN 'tetris-game' THEN 'never' ELSE '' END;

-- Of the cases as the revision's checker reads them. It serves only to tell a set's
-- revisions apart and may cost a reading of every answer, so it is NULL until there are two.
ALTER TABLE revisions ADD cases_digest INTEGER;

-- Of a name's versions, the one with the highest is the content that was given last.
ALTER TABLE engine_versions ADD recency INTEGER NOT NULL DEFAULT 0;
UPDATE engine_versions SET recency = id;

-- A digest of the cases that a program was given together with this one; NULL if it gets one at a time.
ALTER TABLE results ADD batch INTEGER;

-- "host:" stands for results that another process of pzl judged on that host: reused ones, and those before a resume.
INSERT OR IGNORE INTO run_workers (run_id, worker)
SELECT DISTINCT r.id, coalesce(x.worker, source.host || ':')
FROM runs r CROSS JOIN results x ON x.run_id = r.id CROSS JOIN runs source ON source.id = x.reused_from
WHERE r.reused > 0;
