import java.math.BigDecimal;
import java.sql.*;
import java.util.*;
import org.apache.hive.jdbc.HiveStatement;

/** Usage: URL SLOW_QUERY. Exercises the Hive JDBC driver, and fails at the first surprise. */
public class Features {
  public static void main(String[] args) throws Exception {
    try (Connection connection = DriverManager.getConnection(args[0], "ann", "")) {
      values(connection);
      metadata(connection);
      paging(connection);
      errors(connection);
      stopping(connection, args[1]);
      same(true, connection.isValid(5));
    }
    try (Connection connection = DriverManager.getConnection(args[0] + ";hive.server2.proxy.user=bob?a=1#b=2", "hue", "")) {
      same("bob12", cells(connection.createStatement().executeQuery("SELECT concat(current_user(), ${hiveconf:a}, ${b})"), 1));
    }
    String refusal = failure(() -> DriverManager.getConnection(args[0] + ";hive.server2.proxy.user=bob", "ann", "")).getMessage();
    same(true, refusal.contains("User: ann is not allowed to impersonate bob"));
    same(true, failure(() -> DriverManager.getConnection(args[0] + "x", "ann", "")).getMessage().contains("defaultx"));
  }

  static void values(Connection connection) throws Exception {
    connection.createStatement().execute("CREATE TABLE things (id int COMMENT '编号', name varchar(9), price decimal(5,2),"
        + " PRIMARY KEY (id) DISABLE NOVALIDATE) COMMENT 'for sale' PARTITIONED BY (day date)");
    PreparedStatement insert = connection.prepareStatement("INSERT INTO things PARTITION (day='2024-02-29') VALUES (?, ?, 1.5)");
    insert.setInt(1, 7);
    insert.setString(2, "it's");
    insert.executeUpdate();
    ResultSet row = connection.createStatement().executeQuery("SELECT id, name, price, day, true, 1Y, 2S, 3L, cast(1.1 AS float),"
        + " timestamp '2024-01-02 03:04:05.123456789', array(1, NULL), map('k', 1), named_struct('f', 'x'), NULL,"
        + " interval 1 day, unhex('00ff') FROM things");
    row.next();
    List<Object> want = Arrays.asList(7, "it's", new BigDecimal("1.5"), java.sql.Date.valueOf("2024-02-29"), true, (byte) 1, (short) 2,
        3L, 1.1, Timestamp.valueOf("2024-01-02 03:04:05.123456789"), "[1,null]", "{\"k\":1}", "{\"f\":\"x\"}", null, "1 00:00:00.000000000");
    for (int i = 0; i < want.size(); i++) same(want.get(i), row.getObject(i + 1));
    same("[0, -1]", Arrays.toString((byte[]) row.getObject(want.size() + 1)));
    same(5, row.getMetaData().getPrecision(3));
    same(Types.ARRAY, row.getMetaData().getColumnType(11));
  }

  static void metadata(Connection connection) throws Exception {
    connection.createStatement().execute("CREATE VIEW cheap AS SELECT id FROM things");
    connection.createStatement().execute("CREATE TABLE sales (thing int, FOREIGN KEY (thing) REFERENCES things (id) DISABLE NOVALIDATE)");
    DatabaseMetaData metadata = connection.getMetaData();
    same("Apache Hive 2", metadata.getDatabaseProductName() + " " + metadata.getDatabaseMajorVersion());
    same("", cells(metadata.getCatalogs(), 1));
    same("default", cells(metadata.getSchemas(), 1));
    same("TABLE VIEW", cells(metadata.getTableTypes(), 1));
    same("cheap VIEW null", cells(metadata.getTables(null, null, null, new String[] {"VIEW"}), 3, 4, 5));
    same("things TABLE for sale", cells(metadata.getTables(null, "def%", "th_ngs", null), 3, 4, 5));
    same("id 4 10 编号 name 12 9 null price 3 5 null day 91 10 null", cells(metadata.getColumns(null, "default", "things", "%"), 4, 5, 7, 12));
    same("id 1", cells(metadata.getPrimaryKeys(null, "default", "things"), 4, 5));
    same("things id sales thing", cells(metadata.getCrossReference(null, "default", "things", null, "default", "sales"), 3, 4, 7, 8));
    same("explode 2", cells(metadata.getFunctions(null, null, "explode"), 3, 5));
    same(true, cells(metadata.getTypeInfo(), 1, 2, 3).contains("DECIMAL 3 38"));
  }

  static void paging(Connection connection) throws Exception {
    Statement statement = connection.createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY);
    statement.setFetchSize(2);
    ResultSet rows = statement.executeQuery("SELECT explode(array(1, 2, 3, 4, 5))");
    same("1 2 3 4 5", cells(rows, 1));
    rows.beforeFirst();
    same("1 2 3 4 5", cells(rows, 1));
    statement.setMaxRows(3);
    same("1 2 3", cells(statement.executeQuery("SELECT explode(array(1, 2, 3, 4, 5))"), 1));
    statement.execute("SET hive.no.such.thing=1");
    same(true, ((HiveStatement) statement).getQueryLog().toString().contains("hive.no.such.thing"));
  }

  static void errors(Connection connection) {
    SQLException missing = failure(() -> connection.createStatement().execute("SELECT * FROM nowhere"));
    same("10001 42S02", missing.getErrorCode() + " " + missing.getSQLState());
    same("08S01", failure(() -> connection.createStatement().execute("SELECT assert_true(id = 0) FROM things")).getSQLState());
  }

  static void stopping(Connection connection, String slowQuery) throws Exception {
    Statement limited = connection.createStatement();
    limited.setQueryTimeout(1);
    same(SQLTimeoutException.class, failure(() -> limited.execute(slowQuery)).getClass());
    HiveStatement canceled = (HiveStatement) connection.createStatement();
    canceled.executeAsync(slowQuery);
    canceled.cancel();
    same("01000", failure(() -> canceled.getUpdateCount()).getSQLState());
  }

  static String cells(ResultSet rows, int... columns) throws SQLException {
    StringJoiner text = new StringJoiner(" ");
    while (rows.next()) for (int column : columns) text.add(rows.getString(column));
    return text.toString();
  }

  interface Call {
    void run() throws SQLException;
  }

  static SQLException failure(Call call) {
    try {
      call.run();
    } catch (SQLException failure) {
      return failure;
    }
    throw new AssertionError("the call succeeded");
  }

  static void same(Object want, Object got) {
    if (!Objects.equals(want, got)) throw new AssertionError("want " + want + ", got " + got);
  }
}
