package example;

import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.exec.UDFArgumentLengthException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils.ObjectInspectorCopyOption;

/** Returns a value of any type, by way of plain Java objects. */
public class Same extends GenericUDF {
  private ObjectInspector given;

  @Override
  public ObjectInspector initialize(ObjectInspector[] arguments) throws UDFArgumentException {
    if (arguments.length != 1) {
      throw new UDFArgumentLengthException("it takes one argument");
    }
    given = arguments[0];
    return ObjectInspectorUtils.getStandardObjectInspector(given, ObjectInspectorCopyOption.JAVA);
  }

  @Override
  public Object evaluate(DeferredObject[] arguments) throws HiveException {
    return ObjectInspectorUtils.copyToStandardJavaObject(arguments[0].get(), given);
  }

  @Override
  public String getDisplayString(String[] children) {
    return "same(" + String.join(", ", children) + ")";
  }
}
