package example;

import java.util.Arrays;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.*;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.*;

/** Gives a row for each word. Given a second argument, it gives their count when it is closed. */
public class Words extends GenericUDTF {
  private StringObjectInspector text;
  private boolean counts;
  private int count;

  @Override
  public StructObjectInspector initialize(ObjectInspector[] arguments) {
    text = (StringObjectInspector) arguments[0];
    counts = arguments.length > 1;
    return ObjectInspectorFactory.getStandardStructObjectInspector(Arrays.asList("word", "size"), Arrays.<ObjectInspector>asList(
        PrimitiveObjectInspectorFactory.javaStringObjectInspector, PrimitiveObjectInspectorFactory.javaIntObjectInspector));
  }

  @Override
  public void process(Object[] row) throws HiveException {
    if (row[0] != null) {
      for (String word : text.getPrimitiveJavaObject(row[0]).split(" ")) {
        forward(new Object[] {word, word.length()});
        count++;
      }
    }
  }

  @Override
  public void close() throws HiveException {
    if (counts) {
      forward(new Object[] {null, count});
    }
  }
}
