-- The tables are private; the views at the end are the public face.
-- Everything here must parse in SQLite 3.40 with no extension.

-- Bytes too long to sit in a row, stored once however often they are used.
CREATE TABLE blobs (
    id     INTEGER PRIMARY KEY,
    sha256 TEXT UNIQUE, -- NULL only while its chunks are being written
    size   INTEGER NOT NULL
);

CREATE TABLE chunks (
    blob_id INTEGER NOT NULL REFERENCES blobs ON DELETE CASCADE,
    seq     INTEGER NOT NULL,
    data    BLOB NOT NULL, -- 1 MiB, except the last
    PRIMARY KEY (blob_id, seq)
);

CREATE TABLE case_id_counter (next INTEGER NOT NULL);
INSERT INTO case_id_counter VALUES (1);

CREATE TABLE sets (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    name    TEXT NOT NULL UNIQUE,
    origin  TEXT NOT NULL, -- where it was last imported from
    reading TEXT NOT NULL  -- JSON: the flags it was read with
);
CREATE INDEX sets_by_origin ON sets (origin);

-- An immutable sequence of cases. Revisions that differ only in settings share one.
CREATE TABLE case_lists (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    set_id        INTEGER NOT NULL REFERENCES sets ON DELETE CASCADE,
    kind          TEXT NOT NULL,
    source_digest TEXT NOT NULL,    -- of the imported files, to notice an import that changes nothing
    first_new_id  INTEGER NOT NULL, -- its cases with this id or a higher one first appeared here
    cases         INTEGER NOT NULL DEFAULT 0,
    answered      INTEGER NOT NULL DEFAULT 0,
    checksum      INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX case_lists_by_set ON case_lists (set_id);

-- A file holds the cases from first_no up to the next file's.
CREATE TABLE files (
    list_id      INTEGER NOT NULL REFERENCES case_lists ON DELETE CASCADE,
    first_no     INTEGER NOT NULL,
    name         TEXT NOT NULL,
    answer_name  TEXT NOT NULL,
    group_name   TEXT NOT NULL,
    field_order  TEXT NOT NULL,
    checker_args TEXT NOT NULL, -- JSON
    PRIMARY KEY (list_id, first_no)
) WITHOUT ROWID;

-- Each of input and answer is either in the row or in a blob. There is no index
-- on case_id or on the input: either would slow an import several times over.
CREATE TABLE cases (
    list_id     INTEGER NOT NULL REFERENCES case_lists ON DELETE CASCADE,
    case_no     INTEGER NOT NULL,
    case_id     INTEGER NOT NULL,
    line        INTEGER NOT NULL,
    input       TEXT,
    answer      TEXT,
    input_blob  INTEGER REFERENCES blobs,
    answer_blob INTEGER REFERENCES blobs,
    blessed_by  TEXT, -- name@version
    PRIMARY KEY (list_id, case_no)
) WITHOUT ROWID;
CREATE INDEX cases_by_input_blob ON cases (input_blob) WHERE input_blob IS NOT NULL;
CREATE INDEX cases_by_answer_blob ON cases (answer_blob) WHERE answer_blob IS NOT NULL;

-- Answers given by bless, kept by case identity so that later imports get them too.
CREATE TABLE blessings (
    set_id      INTEGER NOT NULL REFERENCES sets ON DELETE CASCADE,
    case_id     INTEGER NOT NULL,
    answer      TEXT,
    answer_blob INTEGER REFERENCES blobs,
    engine      TEXT NOT NULL,
    PRIMARY KEY (set_id, case_id)
) WITHOUT ROWID;
CREATE INDEX blessings_by_blob ON blessings (answer_blob) WHERE answer_blob IS NOT NULL;

CREATE TABLE revisions (
    id             INTEGER PRIMARY KEY,
    set_id         INTEGER NOT NULL REFERENCES sets ON DELETE CASCADE,
    number         INTEGER NOT NULL,
    list_id        INTEGER NOT NULL REFERENCES case_lists,
    declared       TEXT NOT NULL, -- JSON: the settings that the package gave
    chosen         TEXT NOT NULL, -- JSON: the settings that the user gave, which win
    checker_digest TEXT NOT NULL, -- of the checker in force, with its program
    -- The checker programs of the two, as JSON, apart so that listing sets does not read them.
    declared_program INTEGER REFERENCES blobs,
    chosen_program   INTEGER REFERENCES blobs,
    created_at     TEXT NOT NULL,
    UNIQUE (set_id, number)
);

CREATE TABLE engine_versions (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    name       TEXT NOT NULL,
    version    TEXT NOT NULL,
    language   TEXT NOT NULL,
    program    INTEGER REFERENCES blobs, -- JSON; NULL for a built-in
    kept       INTEGER NOT NULL,         -- 0 for a bare command
    origin     TEXT NOT NULL,
    git_commit TEXT NOT NULL,
    created_at TEXT NOT NULL,
    UNIQUE (name, version)
);

-- What a package says that each of its solutions should earn.
CREATE TABLE promises (
    set_id            INTEGER NOT NULL REFERENCES sets ON DELETE CASCADE,
    engine_version_id INTEGER NOT NULL REFERENCES engine_versions,
    promise           TEXT NOT NULL, -- JSON
    PRIMARY KEY (set_id, engine_version_id)
) WITHOUT ROWID;

-- The totals change in the same transaction as the results they count, so no list has to add them up.
CREATE TABLE runs (
    id                INTEGER PRIMARY KEY AUTOINCREMENT,
    revision_id       INTEGER NOT NULL REFERENCES revisions,
    engine_version_id INTEGER NOT NULL REFERENCES engine_versions,
    status            TEXT NOT NULL CHECK (status IN ('running', 'complete', 'partial', 'interrupted')),
    started_at        TEXT NOT NULL,
    heartbeat         INTEGER NOT NULL, -- Unix time of its last sign of life
    limits            TEXT NOT NULL,    -- JSON
    isolated          INTEGER NOT NULL,
    selection         TEXT NOT NULL,    -- case ranges; empty for all
    jobs              INTEGER NOT NULL,
    host              TEXT NOT NULL,
    build             TEXT NOT NULL,
    git_commit        TEXT NOT NULL,
    note              TEXT NOT NULL,
    ac                INTEGER NOT NULL DEFAULT 0,
    unjudged          INTEGER NOT NULL DEFAULT 0,
    wa                INTEGER NOT NULL DEFAULT 0,
    tle               INTEGER NOT NULL DEFAULT 0,
    mle               INTEGER NOT NULL DEFAULT 0,
    ole               INTEGER NOT NULL DEFAULT 0,
    re                INTEGER NOT NULL DEFAULT 0,
    je                INTEGER NOT NULL DEFAULT 0,
    reused            INTEGER NOT NULL DEFAULT 0,
    scored            INTEGER NOT NULL DEFAULT 0,
    total_score       NUMERIC NOT NULL DEFAULT 0,
    lowest_score      NUMERIC NOT NULL DEFAULT 0,
    highest_score     NUMERIC NOT NULL DEFAULT 0,
    time_ns           INTEGER NOT NULL DEFAULT 0,
    memory_kb         INTEGER NOT NULL DEFAULT 0,
    placements        INTEGER NOT NULL DEFAULT 0,
    checksum          INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX runs_by_revision ON runs (revision_id);

CREATE TABLE run_workers (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    worker TEXT NOT NULL, -- empty for the run's own process
    PRIMARY KEY (run_id, worker)
) WITHOUT ROWID;

-- Keyed by case identity, so that a case's history is one look-up a run and
-- two runs compare in one pass, whatever their revisions.
CREATE TABLE results (
    run_id      INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    case_id     INTEGER NOT NULL,
    case_no     INTEGER NOT NULL,
    verdict     INTEGER NOT NULL, -- as decoded in run_results
    score       NUMERIC,
    time_ns     INTEGER NOT NULL,
    output      TEXT,
    output_blob INTEGER REFERENCES blobs,
    message     TEXT,
    worker      TEXT,
    wall_ns     INTEGER, -- this and the next four are NULL for a built-in
    memory_kb   INTEGER,
    exit_code   INTEGER,
    signal      TEXT,
    stderr_blob INTEGER REFERENCES blobs,
    reused_from INTEGER, -- a run, which may have been removed since
    PRIMARY KEY (run_id, case_id)
) WITHOUT ROWID;
CREATE INDEX failed_results ON results (run_id, verdict, case_no) WHERE verdict > 2;
CREATE INDEX results_by_output_blob ON results (output_blob) WHERE output_blob IS NOT NULL;
CREATE INDEX results_by_stderr_blob ON results (stderr_blob) WHERE stderr_blob IS NOT NULL;

CREATE TABLE placements (
    run_id  INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    case_id INTEGER NOT NULL,
    seq     INTEGER NOT NULL,
    piece   TEXT NOT NULL,
    turns   INTEGER NOT NULL,
    col     INTEGER NOT NULL,
    "row"   INTEGER NOT NULL,
    lines   INTEGER NOT NULL,
    holes   INTEGER NOT NULL,
    PRIMARY KEY (run_id, case_id, seq)
) WITHOUT ROWID;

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
CROSS JOIN revisions v ON v.set_id = s.id AND v.number = (SELECT max(number) FROM revisions WHERE set_id = s.id)
CROSS JOIN cases c ON c.list_id = v.list_id;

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
       r.note
FROM runs r
JOIN revisions v ON v.id = r.revision_id
JOIN sets s ON s.id = v.set_id
JOIN engine_versions e ON e.id = r.engine_version_id;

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
       (SELECT line FROM cases WHERE list_id = v.list_id AND case_no = x.case_no) AS line
FROM runs r
JOIN revisions v ON v.id = r.revision_id
JOIN sets s ON s.id = v.set_id
JOIN engine_versions e ON e.id = r.engine_version_id
CROSS JOIN results x ON x.run_id = r.id;

CREATE VIEW run_placements AS
SELECT x.run_id, x.case_id, x.case_no, p.seq, p.piece, p.turns, p.col, p."row", p.lines, p.holes
FROM results x
JOIN placements p ON p.run_id = x.run_id AND p.case_id = x.case_id;
