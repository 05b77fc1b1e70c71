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

-- Set on the version that a bare name means, while its file is known or feared to have had other content since.
-- An older pzl did not note an undone edit, and it looks like a later run of an earlier version.
ALTER TABLE engine_versions ADD superseded INTEGER NOT NULL DEFAULT 0;
UPDATE engine_versions SET superseded = 1 WHERE program IS NOT NULL AND EXISTS (
    SELECT 1 FROM engine_versions earlier JOIN runs r ON r.engine_version_id = earlier.id
    WHERE earlier.name = engine_versions.name AND earlier.id < engine_versions.id AND r.started_at >= engine_versions.created_at
      AND r.id > coalesce((SELECT max(id) FROM runs WHERE engine_version_id = engine_versions.id), 0));
