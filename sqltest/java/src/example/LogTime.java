package example;

import java.text.ParseException;
import java.text.SimpleDateFormat;
import java.util.Locale;
import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.io.Text;

/** Rewrites the time of an access log's line. */
public class LogTime extends UDF {
  private final SimpleDateFormat logged = new SimpleDateFormat("[dd/MMM/yyyy:HH:mm:ss Z]", Locale.ENGLISH);
  private final SimpleDateFormat plain = new SimpleDateFormat("yyyy-MM-dd HH:mm:ss");
  private final Text result = new Text();

  public Text evaluate(Text time) {
    try {
      result.set(plain.format(logged.parse(String.valueOf(time))));
      return result;
    } catch (ParseException e) {
      return null;
    }
  }
}
