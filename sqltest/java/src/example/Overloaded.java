package example;

import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;

/** Says which of its methods was chosen. */
public class Overloaded extends UDF {
  public String evaluate() { return "nothing"; }
  public String evaluate(Integer n) { return "int " + n; }
  public String evaluate(LongWritable n) { return "bigint " + n; }
  public String evaluate(double x) { return "double " + x; }
  public String evaluate(Text s) { return "text " + s; }
  public String evaluate(Timestamp t) { return "timestamp " + t; }
  public int evaluate(BytesWritable b) { return b.getLength(); }
  public int evaluate(Map<String, Integer> m, String key) { return m.get(key); }
  public String evaluate(boolean upper, String... parts) { return upper + String.join("+", parts); }

  public List<Integer> evaluate(List<String> words) {
    List<Integer> lengths = new ArrayList<>();
    for (String word : words) {
      lengths.add(word == null ? null : word.length());
    }
    return lengths;
  }
}
