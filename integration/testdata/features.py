"""Usage: PORT SLOW_QUERY. Exercises PyHive, impyla and SQLAlchemy, and fails at the first surprise."""
import datetime
import decimal
import sys

import impala.dbapi
import sqlalchemy
from pyhive import hive
from TCLIService.ttypes import TOperationState

port, slow_query = int(sys.argv[1]), sys.argv[2]
VALUES = "SELECT id, name, price, timestamp '2024-01-02 03:04:05.5', array(1), NULL FROM things"
ROW = (7, "it's", decimal.Decimal("1.50"), datetime.datetime(2024, 1, 2, 3, 4, 5, 500000), "[1]", None)


def same(want, got):
    assert want == got, f"want {want!r}, got {got!r}"


def failure(call):
    try:
        call()
    except Exception as error:
        return error
    raise AssertionError("the call succeeded")


def with_pyhive():
    cursor = hive.connect("127.0.0.1", port, username="ann", configuration={"a": "1"}).cursor()
    cursor.execute("CREATE TABLE things (id int, name string, price decimal(5,2)) PARTITIONED BY (day string)")
    cursor.execute("INSERT INTO things PARTITION (day='x') VALUES (%s, %s, ${hiveconf:a}.5)", (7, "it's"))
    assert "Rows written: 1" in cursor.fetch_logs()
    cursor.execute(VALUES)
    same([ROW], cursor.fetchall())
    cursor.execute(slow_query, async_=True)
    cursor.cancel()
    same(TOperationState.CANCELED_STATE, cursor.poll().operationState)


def with_impyla():
    cursor = impala.dbapi.connect("127.0.0.1", port).cursor()
    cursor.execute(VALUES)
    same([(*ROW[:4], b"[1]", None)], cursor.fetchall())  # it decodes only the text types
    assert cursor.table_exists("things") and not cursor.table_exists("nowhere") and cursor.database_exists("default")
    same([("id", "INT"), ("name", "STRING"), ("price", "DECIMAL"), ("day", "STRING")], cursor.get_table_schema("things"))
    assert cursor.ping()
    cursor.execute("SELECT explode(split(space(29999), ' '))")
    same(30000, len(cursor.fetchall()))
    assert "timed out" in str(failure(lambda: cursor.execute(slow_query, configuration={"hive.query.timeout.seconds": "50ms"})))


def with_sqlalchemy():
    engine = sqlalchemy.create_engine(f"hive://ann@127.0.0.1:{port}/default")
    inspector = sqlalchemy.inspect(engine)
    same(["default"], inspector.get_schema_names())
    same(["things"], inspector.get_table_names())
    same([["day"]], [index["column_names"] for index in inspector.get_indexes("things")])
    assert not inspector.has_table("nowhere") and not inspector.has_table("nowhere", schema="default")
    things = sqlalchemy.Table("things", sqlalchemy.MetaData(), autoload_with=engine)
    with engine.connect() as connection:
        same([(*ROW[:3], "x")], connection.execute(things.select().where(things.c.id == 7)).all())


with_pyhive()
with_impyla()
with_sqlalchemy()
