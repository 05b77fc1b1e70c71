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

-- The programs in a revision's settings, as JSON, apart so that listing sets does not read them.
CREATE TABLE revision_programs (
    revision_id INTEGER NOT NULL REFERENCES revisions ON DELETE CASCADE,
    role        TEXT NOT NULL, -- such as 'declared checker'
    program     INTEGER NOT NULL REFERENCES blobs,
    PRIMARY KEY (revision_id, role)
) WITHOUT ROWID;
INSERT INTO revision_programs (revision_id, role, program)
SELECT id, 'declared checker', declared_program FROM revisions WHERE declared_program IS NOT NULL
UNION ALL SELECT id, 'chosen checker', chosen_program FROM revisions WHERE chosen_program IS NOT NULL;
ALTER TABLE revisions DROP declared_program;
ALTER TABLE revisions DROP chosen_program;

ALTER TABLE files ADD extras TEXT NOT NULL DEFAULT '{}'; -- JSON

ALTER TABLE results ADD transcript_blob INTEGER REFERENCES blobs;
CREATE INDEX results_by_transcript_blob ON results (transcript_blob) WHERE transcript_blob IS NOT NULL;

-- What a complete run earned in each of its set's groups. Place 0 is the whole problem.
CREATE TABLE grades (
    run_id     INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    place      INTEGER NOT NULL,
    group_name TEXT NOT NULL,
    verdict    INTEGER NOT NULL, -- as decoded in run_groups
    points     NUMERIC,
    max_points NUMERIC,
    PRIMARY KEY (run_id, place)
) WITHOUT ROWID;

-- The solutions that could not be built when a folder of them, or the set's own, was last run.
CREATE TABLE build_failures (
    set_id    INTEGER NOT NULL REFERENCES sets ON DELETE CASCADE,
    origin    TEXT NOT NULL,
    folder    TEXT NOT NULL, -- '' for the set's own
    label     TEXT NOT NULL,
    message   TEXT NOT NULL,
    failed_at TEXT NOT NULL,
    PRIMARY KEY (set_id, origin, folder)
) WITHOUT ROWID;

-- Digests of the rows that each of these owns; store/seal.go says which.
ALTER TABLE sets ADD seal INTEGER;
ALTER TABLE sets ADD blessings_seal INTEGER;
ALTER TABLE case_lists ADD seal INTEGER;
ALTER TABLE engine_versions ADD seal INTEGER;
ALTER TABLE runs ADD seal INTEGER;
ALTER TABLE runs ADD results_seal INTEGER;

-- What a set and a run are called in every archive. A set that two archives each imported has the names of both.
-- Runs that went on differently in two copies of an archive share one.
CREATE TABLE set_identities (
    identity TEXT NOT NULL,
    set_id   INTEGER NOT NULL REFERENCES sets ON DELETE CASCADE,
    PRIMARY KEY (set_id, identity)
) WITHOUT ROWID;
ALTER TABLE runs ADD identity TEXT NOT NULL DEFAULT '';

-- Every copy of an older archive must arrive at the same ones.
INSERT INTO set_identities (identity, set_id)
SELECT printf('%d %s %x %s', s.id, v.created_at, l.checksum, s.origin), s.id
FROM sets s JOIN revisions v ON v.set_id = s.id JOIN case_lists l ON l.id = v.list_id WHERE v.number = 1;
UPDATE runs SET identity = printf('%d %s', id, started_at);
CREATE INDEX runs_by_identity ON runs (identity);

-- A revision that a merge brought to a set that was here already. It is never the current one.
ALTER TABLE revisions ADD merged INTEGER NOT NULL DEFAULT 0;

ALTER TABLE runs ADD params TEXT NOT NULL DEFAULT '{}';   -- JSON
ALTER TABLE runs ADD seed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runs ADD seeds INTEGER NOT NULL DEFAULT 0;    -- how many repeats were asked for
ALTER TABLE runs ADD ambient TEXT NOT NULL DEFAULT '';    -- names of variables, separated by spaces
ALTER TABLE runs ADD sandboxed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runs ADD sandbox_read TEXT NOT NULL DEFAULT '[]';  -- JSON: the folders that its programs could also read
ALTER TABLE runs ADD stopped TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD rescored_from INTEGER;               -- a run, which may have been removed since
ALTER TABLE runs ADD max_time_ns INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runs ADD slowest_no INTEGER NOT NULL DEFAULT 0;
UPDATE runs SET (max_time_ns, slowest_no) = (
    SELECT time_ns, case_no FROM results WHERE run_id = runs.id ORDER BY time_ns DESC, case_no LIMIT 1)
WHERE EXISTS (SELECT 1 FROM results WHERE run_id = runs.id AND time_ns > 0);

ALTER TABLE results ADD metrics TEXT; -- JSON

-- The program's arguments as one would type them, so that naming a run does not read its source.
ALTER TABLE engine_versions ADD args TEXT;

-- What a check of the problem itself has found, by a digest of all that the finding depends on.
CREATE TABLE checks (
    set_id  INTEGER NOT NULL REFERENCES sets ON DELETE CASCADE,
    digest  TEXT NOT NULL,
    verdict INTEGER NOT NULL, -- as decoded in run_results
    message TEXT NOT NULL,
    PRIMARY KEY (set_id, digest)
) WITHOUT ROWID;
ALTER TABLE sets ADD checks_seal INTEGER;

-- The rest of a chunk after its data, as a Zstandard frame. Only a blob of several chunks, which no view shows, has any.
ALTER TABLE chunks ADD packed BLOB;

DROP VIEW set_cases;
CREATE VIEW set_cases AS
SELECT s.name AS set_name,
       v.number AS revision,
       c.case_id,
       c.case_no,
       (SELECT name FROM files WHERE list_id = c.list_id AND first_no <= c.case_no ORDER BY first_no DESC LIMIT 1) AS file,
       c.line,
       coalesce(c.input, (SELECT CAST(data AS TEXT) FROM blobs JOIN chunks ON blob_id = blobs.id
                          WHERE blobs.id = c.input_blob AND size <= 1048576)) AS input,
       coalesce(length(CAST(c.input AS BLOB)), (SELECT size FROM blobs WHERE id = c.input_blob)) AS input_bytes,
       coalesce(c.answer, (SELECT CAST(data AS TEXT) FROM blobs JOIN chunks ON blob_id = blobs.id
                           WHERE blobs.id = c.answer_blob AND size <= 1048576)) AS answer,
       coalesce(length(CAST(c.answer AS BLOB)), (SELECT size FROM blobs WHERE id = c.answer_blob)) AS answer_bytes,
       c.blessed_by,
       (SELECT group_name FROM files WHERE list_id = c.list_id AND first_no <= c.case_no ORDER BY first_no DESC LIMIT 1) AS group_name,
       (SELECT kind FROM case_lists WHERE id = c.list_id) AS kind
FROM sets s
CROSS JOIN revisions v ON v.set_id = s.id AND v.number = (SELECT max(number) FROM revisions WHERE set_id = s.id AND NOT merged)
CROSS JOIN cases c ON c.list_id = v.list_id;

DROP VIEW run_summaries;
CREATE VIEW run_summaries AS
SELECT r.id AS run_id,
       s.name AS set_name,
       v.number AS revision,
       e.name || '@' || e.version AS engine,
       CASE WHEN r.status = 'running' AND r.heartbeat < CAST(strftime('%s', 'now') AS INTEGER) - 10
            THEN 'interrupted' ELSE r.status END AS status,
       r.started_at,
       r.ac + r.unjudged + r.wa + r.tle + r.mle + r.ole + r.re + r.je AS cases,
       r.ac AS accepted,
       CASE WHEN r.scored > 0 THEN r.total_score END AS total_score,
       r.wa + r.tle + r.mle + r.ole + r.re + r.je AS failed,
       r.unjudged,
       r.reused,
       r.time_ns / 1e6 AS time_ms,
       nullif(r.memory_kb, 0) AS memory_kb,
       r.jobs,
       r.host,
       r.build,
       r.git_commit,
       r.note,
       (SELECT points FROM grades WHERE run_id = r.id AND place = 0) AS points,
       r.max_time_ns / 1e6 AS max_time_ms,
       r.params,
       nullif(r.seed, 0) AS seed,
       nullif(r.stopped, '') AS stopped,
       r.rescored_from,
       nullif(e.args, '') AS args,
       r.sandboxed,
       r.sandbox_read
FROM runs r
JOIN revisions v ON v.id = r.revision_id
JOIN sets s ON s.id = v.set_id
JOIN engine_versions e ON e.id = r.engine_version_id;

DROP VIEW run_results;
CREATE VIEW run_results AS
SELECT r.id AS run_id,
       s.name AS set_name,
       e.name || '@' || e.version AS engine,
       x.case_id,
       x.case_no,
       (SELECT name FROM files WHERE list_id = v.list_id AND first_no <= x.case_no ORDER BY first_no DESC LIMIT 1) AS file,
       CASE x.verdict WHEN 1 THEN 'AC' WHEN 2 THEN 'UNJUDGED' WHEN 3 THEN 'WA' WHEN 4 THEN 'TLE'
                      WHEN 5 THEN 'MLE' WHEN 6 THEN 'OLE' WHEN 7 THEN 'RE' WHEN 8 THEN 'JE' END AS verdict,
       x.score,
       x.time_ns / 1e6 AS time_ms,
       x.memory_kb,
       coalesce(x.output, (SELECT CAST(data AS TEXT) FROM blobs JOIN chunks ON blob_id = blobs.id
                           WHERE blobs.id = x.output_blob AND size <= 1048576)) AS output,
       x.message,
       x.wall_ns / 1e6 AS wall_ms,
       x.exit_code,
       x.signal,
       (SELECT CAST(data AS TEXT) FROM chunks WHERE blob_id = x.stderr_blob) AS stderr,
       x.worker,
       x.reused_from,
       v.number AS revision,
       (SELECT line FROM cases WHERE list_id = v.list_id AND case_no = x.case_no) AS line,
       (SELECT CAST(data AS TEXT) FROM chunks WHERE blob_id = x.transcript_blob) AS transcript
FROM runs r
JOIN revisions v ON v.id = r.revision_id
JOIN sets s ON s.id = v.set_id
JOIN engine_versions e ON e.id = r.engine_version_id
CROSS JOIN results x ON x.run_id = r.id;

CREATE VIEW run_groups AS
SELECT run_id,
       group_name,
       CASE verdict WHEN 0 THEN 'SKIPPED' WHEN 1 THEN 'AC' WHEN 2 THEN 'UNJUDGED' WHEN 3 THEN 'WA' WHEN 4 THEN 'TLE'
                    WHEN 5 THEN 'MLE' WHEN 6 THEN 'OLE' WHEN 7 THEN 'RE' WHEN 8 THEN 'JE' END AS verdict,
       points,
       max_points
FROM grades
WHERE place > 0;

CREATE VIEW run_metrics AS
SELECT x.run_id, x.case_id, m.key AS name, m.value
FROM results x CROSS JOIN json_each(x.metrics) m
WHERE x.metrics IS NOT NULL;

-- The start of an input becomes a JSON array of its tokens. Control character 1 is a marker that leaves one space of a run.
CREATE VIEW case_features AS
SELECT set_name, case_id, name, CASE WHEN CAST(token AS NUMERIC) = token THEN CAST(token AS NUMERIC) ELSE token END AS value
FROM (
    SELECT s.name AS set_name, c.case_id, f.value AS name,
           json_extract('[' || replace(json_quote(trim(
               replace(replace(replace(replace(replace(replace(replace(
                   CAST(substr(coalesce(c.input, (SELECT data FROM chunks WHERE blob_id = c.input_blob AND seq = 0)), 1, 1024) AS TEXT),
                   char(65279), ' '), char(9), ' '), char(10), ' '), char(13), ' '),
                   ' ', ' ' || char(1)), char(1) || ' ', ''), char(1), ''))), ' ', '","') || ']', '$[' || f.key || ']') AS token
    FROM sets s
    CROSS JOIN revisions v ON v.set_id = s.id AND v.number = (SELECT max(number) FROM revisions WHERE set_id = s.id AND NOT merged)
    CROSS JOIN json_each(v.chosen, '$.features') f
    CROSS JOIN cases c ON c.list_id = v.list_id)
WHERE token <> '' AND name <> '_';
