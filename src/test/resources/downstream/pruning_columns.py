"""The columns of the random cases' files, as SQL over the row number i. RandomTerms and RandomSelect name them."""

from pruning_writers import noise

ROWS = 20480

# Covers a whole row group at most of the sizes in use, and pages of its neighbours.
GAP = "i BETWEEN 4000 AND 12400"


def draw(salt, bound):
    return f"(hash(i, {salt}) % {bound})::BIGINT"


def sparse(sql, salt):
    """Null here and there, and in runs that cover pages."""
    return f"CASE WHEN {draw(salt, 13)} > 0 AND (i // 700 + {salt}) % 9 > 0 THEN {sql} END"


def elements(sql, salt, most=4):
    """A list over the position j. Some are empty, singly and in runs, and a few are longer than a page."""
    length = f"CASE WHEN i % 4099 = 77 THEN 400 WHEN i // 600 % 11 = 3 THEN 0 ELSE {draw(salt, most + 1)} END"
    return f"list_transform(range({length}), lambda j: {sql})"


def map_of(key, value, salt):
    entries = elements(f"({key}, {value})", salt)
    return f"map_from_entries({entries})"


def core():
    """In every file."""
    return {
        "id": "i",
        "state": "CASE WHEN i % 5003 BETWEEN 900 AND 930 THEN 'Ohio' WHEN i // 40 = 333 THEN 'Québec' "
        "ELSE ['Alabama', 'Texas', 'Utah', 'wyoming'][i // 1500 % 4 + 1] END",
        "kind": "CASE WHEN i % 7001 < 300 AND i % 3 > 0 THEN 'n' WHEN i % 2 = 0 THEN 'a' ELSE 'z' END",
        "positive": "i + 1",
        "day": "DATE '1969-12-01' + (i // 64)::INT",
        # Polars counts a dictionary chunk's nulls once for each page, so two pages seem all null.
        "half": "CASE WHEN i % 2 = 0 THEN (i // 64)::INT END",
        "n_a": "i::INT",
        "n_b": f"i + {draw(1, 500)}",
        "n_c": sparse("(i // 2)::INT", 2),
    }


def scalars():
    # Every row group spans nearly the whole range, with values that the others lack.
    scattered = f"({draw(3, 200)} * 16 + i // 2048)"
    return {
        "i8": "(i // 80 - 128)::TINYINT",
        "i16": sparse("(10000 - i)::SMALLINT", 4),
        "i32": f"CASE WHEN NOT {GAP} THEN (i * 200000 - 2147483648)::INT END",
        "i64": "CASE i WHEN 9 THEN -9223372036854775808 WHEN 15000 THEN 9223372036854775807 "
        "ELSE 9007199254740000 + i END::BIGINT",
        "u8": "(i // 80)::UTINYINT",
        "u16": sparse("(i * 3)::USMALLINT", 5),
        "u32": "(i * 209000)::UINTEGER",
        "u64": sparse("i::UBIGINT * 900000000000000::UBIGINT", 6),
        "dec9": sparse("((i - 9000) * 0.01)::DECIMAL(9, 2)", 7),
        "dec18": "((i - 9000) * 1000.0001)::DECIMAL(18, 4)",
        "dec30": "((i - 9000)::HUGEINT * 1000000000000000000 + 0.125)::DECIMAL(30, 3)",
        "f32": "CASE WHEN i BETWEEN 12200 AND 18500 OR i = 700 THEN 'nan'::FLOAT WHEN i = 2500 THEN '-0.0'::FLOAT "
        "ELSE ((i - 2500) / 10)::FLOAT END",
        "f64": sparse(
            "CASE WHEN i BETWEEN 2900 AND 4500 OR i % 6007 = 0 THEN 'nan'::DOUBLE WHEN i = 7001 THEN 'inf'::DOUBLE "
            "WHEN i = 17001 THEN '-inf'::DOUBLE ELSE (i - 10240) / 10 END",
            8,
        ),
        "zeros": "['-0.0', '0.0', '-0.0', '1.5', '-1.5', 'nan'][i // 3500 + 1]::DOUBLE",
        "rare_nan": "CASE WHEN i % 3001 = 1500 THEN 'nan'::DOUBLE ELSE (i // 100) / 4 END",
        "flag": sparse("i BETWEEN 6000 AND 6100 OR i > 16000", 9),
        "sawtooth": "i % 2048 * 3",
        "scattered": f"({scattered} - 1000)::INT",
        "scattered_float": f"({scattered} - 1600) / 4",
        "scattered_text": sparse(f"'é' || {scattered}", 10),
        # Few values and then many, so that a dictionary overflows within a chunk.
        "overflow": f"CASE WHEN i % 4096 < 1500 THEN 'v' || i % 7 ELSE 'v' || {noise('i', 12)} END",
        "word": sparse(
            "['', 'ab', 'abc', 'abé', 'b_%', 'z''', 'ÿ', '日本', chr(65535), '😀'][i // 2048 + 1] || i % 50", 11
        ),
        "blank": f"CASE WHEN {GAP} THEN NULL WHEN i % 900 < 450 THEN '' ELSE 'x' END",
        # Longer than the bounds that writers keep, which they cut within a character or cannot round up.
        "truncated": "CASE WHEN i BETWEEN 4096 AND 6143 THEN 'x' || repeat('é', 140) "
        "WHEN i % 5000 = 2400 THEN repeat(chr(1114111), 70) WHEN i = 19000 THEN repeat('z', 5000) "
        "ELSE 'm' END || lpad(i::VARCHAR, 5, '0')",
        "ts_ms": sparse("(TIMESTAMP '1969-12-20' + to_milliseconds(i * 600001))::TIMESTAMP_MS", 12),
        "ts_us": "TIMESTAMP '1969-12-20' + to_microseconds(i * 600000001)",
        "ts_ns": "make_timestamp_ns((i - 2000) * 600000000001)",
        "ts_utc": f"CASE WHEN NOT {GAP} THEN (TIMESTAMP '1969-12-20' + to_minutes(i * 10))::TIMESTAMPTZ END",
        "clock": "TIME '00:00:00' + to_microseconds(i * 4000001)",
        "fixed": sparse("unhex(printf('%08x', i * 209000))", 13),
        "uid": "unhex(printf('%04x', i * 3) || md5(i::VARCHAR)[:28])",
    }


def texts(large):
    """In every file. The columns named in large take a few MB."""

    def pad(name):
        return noise("i", 168 if name in large else 4)

    return {
        "long_text": sparse(f"lpad((i // 8)::VARCHAR, 4, '0') || {pad('long_text')}", 14),
        # A number only where kind is 'n'.
        "t": f"CASE WHEN i % 7001 < 300 AND i % 3 > 0 THEN (i % 10)::VARCHAR ELSE 'x' || {pad('t')} END",
        # Starts with a number in every row, as a filler does not.
        "code": f"i % 100 || ':' || {pad('code')}",
        "bytes": sparse(f"unhex(printf('%04x', i * 3)) || encode({pad('bytes')})", 15),
    }


def nested(large):
    def pad(name, key="i, '.', j", length=84):
        return noise(key, length if name in large else 3)

    def most(name):
        return 60 if name in large else 4

    number = "i * 1000000 + (hash(i, j) % 1000000)::BIGINT"
    inner = f"CASE WHEN NOT {GAP} THEN {{'b': {sparse('i', 16)}, 'c': 'c' || i // 1000}} END"
    real = "CASE WHEN i % 2999 = 5 THEN 'nan'::DOUBLE ELSE i / 8 END"
    item = f"{{'id': (i + j * 3)::INT, 'name': {pad('xs')}, 'score': CASE WHEN j <> 1 THEN {real} END}}"
    held = sparse(elements("{'id': i - j, 'ks': range(i, i + j % 3)}", 26), 27)
    return {
        "s": sparse(f"{{'a': {inner}, 'x': {real}, 'pad': {pad('s', 'i', 168)}}}", 17),
        "ns": sparse(elements(f"CASE WHEN (i + j) % 17 > 0 THEN {number} END", 18, most("ns")), 19),
        "tags": sparse(elements(f"chr((97 + i // 1000)::INT) || (i + j) % 5 || {pad('tags')}", 20), 21),
        "xs": sparse(elements(f"CASE WHEN (i + j) % 23 > 0 THEN {item} END", 22), 23),
        "grid": f"CASE WHEN NOT {GAP} THEN "
        + elements(f"CASE WHEN j <> 2 THEN [{number} + k FOR k IN range((i + j) % 4)] END", 24, most("grid"))
        + " END",
        "holder": sparse(f"{{'n': i, 'words': {elements(pad('holder'), 25)}, 'items': {held}}}", 28),
        # No nulls at any level, so that every level can be required.
        "solid": elements(f"{{'id': i + j, 'code': j || ':' || {pad('solid')}}}", 29),
        "m": sparse(map_of("'k' || j", f"i // 100 || {pad('m')}", 30), 31),
        "m_struct": sparse(map_of("'k' || j", f"{{'id': i + j, 'name': {pad('m_struct')}}}", 32), 33),
        "m_list": map_of("j::INT", f"[{pad('m_list')} FOR k IN range((i + j) % 3)]", 34),
    }
