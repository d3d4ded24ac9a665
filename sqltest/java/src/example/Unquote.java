package example;

import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDF;

@Description(name = "unquote", value = "_FUNC_(text) - Removes double quotes", extended = "Try _FUNC_('\"a\"').")
public class Unquote extends UDF {
  public String evaluate(String text) {
    return text == null ? null : text.replace("\"", "");
  }
}
