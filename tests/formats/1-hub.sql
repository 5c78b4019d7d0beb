CREATE TABLE format (version INTEGER NOT NULL);
INSERT INTO format VALUES (1);
CREATE TABLE kept (key TEXT NOT NULL, part INTEGER NOT NULL, data TEXT NOT NULL, PRIMARY KEY (key, part)) WITHOUT ROWID;
INSERT INTO kept VALUES ('catalog-7', 0, '[{"path":"/","title":"Home","purpose":"All","search":{"type":"object"}}]');
CREATE TABLE threads (rank INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, data TEXT NOT NULL);
INSERT INTO threads VALUES (1, 'old', '{"id":"old","title":"Café","status":"archived","createdAt":1798274966291,"lastMessageAt":1798274966291}');
INSERT INTO kept VALUES ('meter', 0, '{"turns":{"ends":0,"count":0},"continuations":{"ends":0,"count":0},"titles":{"ends":0,"count":0},"tokens":{"ends":9000000000000,"count":1000000}}');
