"""Usage: PORT DATABASE STATEMENT... Prints the statements' rows, then the database's tables and columns."""
import sys

from pyhive import hive

port, database, *statements = sys.argv[1:]
sys.stdout.reconfigure(encoding="utf-8")
with hive.connect("127.0.0.1", int(port), username="ann", database=database) as connection:
    cursor = connection.cursor()
    for sql in [*statements, "SHOW TABLES", f"DESCRIBE {database}_words"]:
        cursor.execute(sql)
        for row in cursor.fetchall() if cursor.description else []:
            print("\t".join(str(cell).strip() for cell in row[:2]))
