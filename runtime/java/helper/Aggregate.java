package hs2d;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.UDAF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.AggregationBuffer;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.Mode;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFResolver;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFResolver2;
import org.apache.hadoop.hive.ql.udf.generic.SimpleGenericUDAFParameterInfo;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** The groups of an aggregate. One evaluator works as in a mapper, and one as in a reducer. */
final class Aggregate implements Instance {
  private static final class Group {
    final List<Object> partials = new ArrayList<>(0);
    /** Holds the rows that came after the partial results, if any did. */
    AggregationBuffer rows;
  }

  private final Readers.Reader[] readers;
  private final GenericUDAFEvaluator mapper;
  private final GenericUDAFEvaluator reducer;
  private final ObjectInspector mapped;
  private final ObjectInspector partial;
  private final ObjectInspector result;
  private final Readers.Reader stateReader;
  private final Writers.Writer partialWriter;
  private final Writers.Writer resultWriter;
  private final List<Group> groups = new ArrayList<>();

  Aggregate(Object function, Binding binding) throws Exception {
    readers = binding.readers;
    mapper = evaluator(function, binding);
    reducer = evaluator(function, binding);
    mapped = mapper.init(Mode.PARTIAL1, binding.inspectors.clone());
    TypeInfo type = TypeInfoUtils.getTypeInfoFromObjectInspector(mapped);
    partial = TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(type);
    result = reducer.init(Mode.FINAL, new ObjectInspector[] {partial});
    stateReader = Readers.of(TypeInfoFactory.getListTypeInfo(type));
    partialWriter = Writers.of(partial);
    resultWriter = Writers.of(result);
  }

  private static GenericUDAFEvaluator evaluator(Object function, Binding binding) throws Exception {
    if (function instanceof UDAF) {
      return new PlainEvaluator(function.getClass(), binding.types);
    }
    if (function instanceof GenericUDAFResolver2) {
      return ((GenericUDAFResolver2) function).getEvaluator(new SimpleGenericUDAFParameterInfo(binding.inspectors.clone(), false, false, false));
    }
    return ((GenericUDAFResolver) function).getEvaluator(binding.types.clone());
  }

  @Override
  public String resultType() {
    return result.getTypeName();
  }

  @Override
  public String partialType() {
    return partial.getTypeName();
  }

  @Override
  public void perform(Helper.Op op, ByteBuffer in, Output out) throws Exception {
    groups.subList(in.getInt(), groups.size()).clear();
    for (int wanted = in.getInt(); groups.size() < wanted; ) {
      groups.add(new Group());
    }
    Group[] chosen = new Group[in.getInt()];
    for (int i = 0; i < chosen.length; i++) {
      chosen[i] = groups.get(in.getInt());
    }
    Rows rows = op == Helper.Op.UPDATE ? new Rows(in, readers) : op == Helper.Op.MERGE ? new Rows(in, stateReader) : null;
    for (Group group : chosen) {
      switch (op) {
        case UPDATE: update(group, rows.next()); break;
        case MERGE: merge(group, (List<?>) rows.next()[0]); break;
        case STATE: writeState(group, out); break;
        default: writeResult(group, out);
      }
    }
  }

  private void update(Group group, Object[] row) throws Exception {
    if (group.rows == null) {
      group.rows = mapper.getNewAggregationBuffer();
    }
    mapper.iterate(group.rows, row);
  }

  private void merge(Group group, List<?> partials) throws Exception {
    if (group.rows != null) {
      group.partials.add(partialOf(group.rows));
      group.rows = null;
    }
    if (partials != null) {
      group.partials.addAll(partials);
    }
  }

  private Object partialOf(AggregationBuffer rows) throws Exception {
    return copy(mapper.terminatePartial(rows), mapped);
  }

  private static Object copy(Object value, ObjectInspector inspector) {
    return ObjectInspectorUtils.copyToStandardObject(value, inspector, ObjectInspectorUtils.ObjectInspectorCopyOption.WRITABLE);
  }

  private void writeState(Group group, Output out) throws Exception {
    out.flag(true);
    out.number(group.partials.size() + (group.rows == null ? 0 : 1));
    for (Object earlier : group.partials) {
      partialWriter.write(earlier, out);
    }
    if (group.rows != null) {
      partialWriter.write(partialOf(group.rows), out);
    }
  }

  private void writeResult(Group group, Output out) throws Exception {
    AggregationBuffer all = reducer.getNewAggregationBuffer();
    for (Object earlier : group.partials) {
      reducer.merge(all, copy(earlier, partial)); // the evaluator may change what it is given
    }
    if (group.rows != null || group.partials.isEmpty()) {
      reducer.merge(all, partialOf(group.rows != null ? group.rows : mapper.getNewAggregationBuffer()));
    }
    resultWriter.write(reducer.terminate(all), out);
  }

  @Override
  public void close() throws Exception {
    mapper.close();
    reducer.close();
  }
}
