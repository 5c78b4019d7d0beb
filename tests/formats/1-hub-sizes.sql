CREATE TABLE format (version INTEGER NOT NULL);
INSERT INTO format VALUES (1);
CREATE TABLE kept (key TEXT NOT NULL, part INTEGER NOT NULL, data TEXT NOT NULL, PRIMARY KEY (key, part)) WITHOUT ROWID;
CREATE TABLE threads (rank INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, data TEXT NOT NULL);
INSERT INTO kept VALUES ('meter', 0, '{"turns":{"ends":0,"count":0},"continuations":{"ends":0,"count":0},"titles":{"ends":0,"count":0},"syncs":{"ends":0,"count":0},"tokens":{"ends":0,"count":0},"stored_bytes":1048576}');
INSERT INTO kept VALUES ('size-old', 0, '1048576');
