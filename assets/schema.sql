-- Format version 1. docs/data.md explains each table. Every table with a `session` column belongs to that session:
-- merging copies its rows, and withdrawal erases them. Each task type adds TYPE_attempts and the view TYPE_trials.
CREATE TABLE designs (id TEXT PRIMARY KEY, toml TEXT NOT NULL);

CREATE TABLE sessions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid TEXT NOT NULL UNIQUE,
    participant TEXT NOT NULL,
    visit INTEGER NOT NULL,
    condition TEXT NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('real', 'pilot', 'simulated')),
    status TEXT NOT NULL CHECK (status IN ('running', 'complete', 'stopped')),
    booth TEXT NOT NULL,
    design TEXT NOT NULL REFERENCES designs,
    seed INTEGER NOT NULL,
    place INTEGER NOT NULL,
    started_at TEXT NOT NULL,
    saved_at TEXT NOT NULL,
    trials INTEGER NOT NULL,
    pay REAL NOT NULL,
    excluded TEXT NOT NULL,
    notes TEXT NOT NULL
);

CREATE TABLE sittings (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    first_step INTEGER NOT NULL,
    started_at TEXT NOT NULL,
    gap_s REAL,
    booth TEXT,
    version TEXT,
    stimulus_version INTEGER,
    width_px INTEGER,
    height_px INTEGER,
    pixels_per_degree REAL,
    screen_width_cm REAL,
    distance_cm REAL,
    refresh_hz REAL,
    refreshes_per_frame INTEGER,
    jitter_ms REAL,
    verdict TEXT,
    time_source TEXT,
    renderer TEXT,
    key_labels TEXT,
    PRIMARY KEY (session, first_step)
) WITHOUT ROWID;

CREATE TABLE steps (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    step INTEGER NOT NULL,
    task TEXT NOT NULL,
    phase TEXT NOT NULL,
    trial INTEGER NOT NULL,
    outcome TEXT,
    journal BLOB NOT NULL,
    PRIMARY KEY (session, step)
);

CREATE TABLE step_frames (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    step INTEGER NOT NULL,
    frame INTEGER NOT NULL,
    flip_ns INTEGER,
    source TEXT NOT NULL,
    signal_dots INTEGER NOT NULL,
    PRIMARY KEY (session, step, frame)
) WITHOUT ROWID;

CREATE TABLE key_presses (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    step INTEGER NOT NULL,
    press INTEGER NOT NULL,
    key TEXT NOT NULL,
    time_ns INTEGER NOT NULL,
    accepted INTEGER NOT NULL,
    PRIMARY KEY (session, step, press)
) WITHOUT ROWID;

CREATE TABLE triggers (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    step INTEGER NOT NULL,
    number INTEGER NOT NULL,
    event TEXT NOT NULL,
    code INTEGER NOT NULL,
    event_ns INTEGER NOT NULL,
    sent_ns INTEGER,
    PRIMARY KEY (session, step, number)
) WITHOUT ROWID;

CREATE TABLE simulated_parameters (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    task TEXT NOT NULL,
    model TEXT NOT NULL,
    parameter TEXT NOT NULL,
    value REAL,
    PRIMARY KEY (session, task, parameter)
) WITHOUT ROWID;

-- Three more columns follow for each parameter: NAME, NAME_lower and NAME_upper.
CREATE TABLE fits (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    participant TEXT NOT NULL,
    task TEXT NOT NULL,
    model TEXT NOT NULL,
    version TEXT NOT NULL,
    trials INTEGER NOT NULL,
    free_parameters INTEGER NOT NULL,
    log_likelihood REAL,
    distance REAL,
    note TEXT NOT NULL,
    undetermined TEXT NOT NULL,
    PRIMARY KEY (session, task, model)
) WITHOUT ROWID;

-- A hash of each withdrawn session's random UUID, so that no merge brings it back.
CREATE TABLE withdrawn (digest TEXT PRIMARY KEY) WITHOUT ROWID;

CREATE VIEW frames AS
SELECT session, task, trial, frame, flip_ns, source, signal_dots
FROM steps JOIN step_frames USING (session, step)
WHERE phase = 'main' AND outcome = 'finished' AND flip_ns IS NOT NULL;
