package example;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.AbstractGenericUDAFResolver;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.serde2.objectinspector.*;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.*;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** Joins the different values of a group, in order. */
public class Joined extends AbstractGenericUDAFResolver {
  @Override
  public GenericUDAFEvaluator getEvaluator(TypeInfo[] arguments) {
    return new Evaluator();
  }

  static class Seen extends GenericUDAFEvaluator.AbstractAggregationBuffer {
    final TreeSet<String> values = new TreeSet<>();
  }

  public static class Evaluator extends GenericUDAFEvaluator {
    private transient ObjectInspector input;

    @Override
    public ObjectInspector init(Mode mode, ObjectInspector[] parameters) throws HiveException {
      super.init(mode, parameters);
      input = parameters[0];
      ObjectInspector text = PrimitiveObjectInspectorFactory.javaStringObjectInspector;
      return mode == Mode.PARTIAL1 || mode == Mode.PARTIAL2 ? ObjectInspectorFactory.getStandardListObjectInspector(text) : text;
    }

    @Override
    public AggregationBuffer getNewAggregationBuffer() { return new Seen(); }

    @Override
    public void reset(AggregationBuffer seen) { ((Seen) seen).values.clear(); }

    @Override
    public void iterate(AggregationBuffer seen, Object[] row) {
      if (row[0] != null) {
        ((Seen) seen).values.add(PrimitiveObjectInspectorUtils.getString(row[0], (PrimitiveObjectInspector) input));
      }
    }

    @Override
    public List<String> terminatePartial(AggregationBuffer seen) { return new ArrayList<>(((Seen) seen).values); }

    @Override
    public void merge(AggregationBuffer seen, Object partial) {
      for (Object value : ((ListObjectInspector) input).getList(partial)) {
        ((Seen) seen).values.add(value.toString());
      }
    }

    @Override
    public String terminate(AggregationBuffer seen) { return String.join("|", ((Seen) seen).values); }
  }
}
