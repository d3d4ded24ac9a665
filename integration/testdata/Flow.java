import java.sql.*;
import java.util.*;

/** Usage: URL STATEMENT... Prints the statements' rows, then the database's tables and columns. */
public class Flow {
  public static void main(String[] args) throws Exception {
    try (Connection connection = DriverManager.getConnection(args[0], "ann", "");
        Statement statement = connection.createStatement()) {
      for (String sql : Arrays.copyOfRange(args, 1, args.length)) {
        if (!statement.execute(sql)) continue;
        ResultSet rows = statement.getResultSet();
        while (rows.next()) System.out.println(rows.getString(1) + "\t" + rows.getLong(2));
      }
      DatabaseMetaData metadata = connection.getMetaData();
      ResultSet tables = metadata.getTables(null, connection.getSchema(), "%", new String[] {"TABLE"});
      while (tables.next()) System.out.println(tables.getString("TABLE_NAME"));
      ResultSet columns = metadata.getColumns(null, connection.getSchema(), "%", null);
      while (columns.next())
        System.out.println(columns.getString("COLUMN_NAME") + "\t" + columns.getString("TYPE_NAME").toLowerCase());
    }
  }
}
