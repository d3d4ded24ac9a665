package example;

import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.exec.UDFArgumentTypeException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.*;

/** Repeats text a constant number of times. */
public class Repeat extends GenericUDF {
  private StringObjectInspector text;
  private int times;

  @Override
  public ObjectInspector initialize(ObjectInspector[] arguments) throws UDFArgumentException {
    if (!(arguments[1] instanceof WritableConstantIntObjectInspector)) {
      throw new UDFArgumentTypeException(1, "the count must be a constant");
    }
    text = (StringObjectInspector) arguments[0];
    times = ((WritableConstantIntObjectInspector) arguments[1]).getWritableConstantValue().get();
    return PrimitiveObjectInspectorFactory.javaStringObjectInspector;
  }

  @Override
  public Object evaluate(DeferredObject[] arguments) throws HiveException {
    return String.valueOf(text.getPrimitiveJavaObject(arguments[0].get())).repeat(times);
  }

  @Override
  public String getDisplayString(String[] children) {
    return "repeat(" + String.join(", ", children) + ")";
  }
}
