-- Writes the Parquet and JSON Lines files here: duckdb < make.sql
COPY (FROM 'orders.csv') TO 'orders.parquet' (PARQUET_VERSION v2);
COPY (FROM 'orders.csv') TO 'orders.jsonl';

-- In each column, rows 1 and 3 are equal, row 2 differs, and row 4 is null.
CREATE TABLE types (
    flag BOOLEAN, tiny TINYINT, u32 UINTEGER, u64 UBIGINT, zero DOUBLE, nan FLOAT,
    d4 DECIMAL(4,2), d18 DECIMAL(18,6), d38 DECIMAL(38,10),
    day DATE, clock TIME, ms TIMESTAMP_MS, ns TIMESTAMP_NS, zoned TIMESTAMPTZ, span INTERVAL,
    id UUID, text VARCHAR, bytes BLOB,
    list VARCHAR[], lists INTEGER[][], record STRUCT(a INTEGER, b VARCHAR[]), pairs MAP(VARCHAR, INTEGER));
INSERT INTO types VALUES
    (true, -128, 4294967295, 18446744073709551615, 0, 'nan', -0.05, 100, -12345678901234567890.5,
     '1969-12-31', '00:00:00', '2024-02-29 13:00:00.25', '2024-01-01 00:00:00.000000001', '2024-01-01 01:00:00+01', '1 month',
     '00112233-4455-6677-8899-aabbccddeeff', '', '\xFF',
     ['a,b'], [[1], [], NULL, [2, NULL]], {a: NULL, b: NULL}, MAP {'x': 1, 'y': 2}),
    (false, 1, 1, 1, 1e300, 0.1, 12.5, 0, 1,
     '2024-02-29', '24:00:00', '2024-02-29 13:00:00', '2024-01-01 00:00:00', '2024-01-01 01:00:00+00', '2 days 90 seconds',
     '00112233-4455-6677-8899-aabbccddee00', 'NA', '\xFE',
     ['a', 'b'], [], {a: 1, b: []}, MAP {'x': 2, 'y': 1}),
    (true, -128, 4294967295, 18446744073709551615, '-0.0', '-nan', -0.05, 100, -12345678901234567890.5,
     '1969-12-31', '00:00:00', '2024-02-29 13:00:00.25', '2024-01-01 00:00:00.000000001', '2024-01-01 00:00:00+00', '1 month',
     '00112233-4455-6677-8899-aabbccddeeff', '', '\xFF',
     ['a,b'], [[1], [], NULL, [2, NULL]], {a: NULL, b: NULL}, MAP {'y': 2, 'x': 1});
INSERT INTO types DEFAULT VALUES;
COPY types TO 'types.parquet' (COMPRESSION zstd);

COPY (SELECT 1 AS id, 5::VARIANT AS payload) TO 'variant.parquet';
