package hs2d;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.ql.exec.UDAFEvaluator;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFUtils.ConversionHelper;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** Runs the older kind of aggregate, a UDAF, which has an object of an inner class for each group. */
final class PlainEvaluator extends GenericUDAFEvaluator {
  private static final class Buffer extends AbstractAggregationBuffer {
    UDAFEvaluator evaluator;
  }

  private final Class<?> type;
  private final Method iterate;
  private Method take;
  private Method give;
  private ConversionHelper conversion;

  PlainEvaluator(Class<?> udaf, TypeInfo[] arguments) {
    List<Method> methods = new ArrayList<>();
    Map<Method, Class<?>> owners = new IdentityHashMap<>();
    for (Class<?> inner : udaf.getClasses()) {
      if (UDAFEvaluator.class.isAssignableFrom(inner) && !Modifier.isAbstract(inner.getModifiers())) {
        for (Method method : Overloads.named("iterate", inner)) {
          methods.add(method);
          owners.put(method, inner);
        }
      }
    }
    iterate = Overloads.choose(methods, arguments);
    type = owners.get(iterate);
  }

  private Method method(String name) {
    return Overloads.named(name, type).stream().findFirst().orElseThrow(() -> new Refusal(type.getName() + " has no method " + name));
  }

  @Override
  public ObjectInspector init(Mode mode, ObjectInspector[] parameters) throws HiveException {
    super.init(mode, parameters);
    take = mode == Mode.PARTIAL1 ? iterate : method("merge");
    give = method(mode == Mode.PARTIAL1 ? "terminatePartial" : "terminate");
    conversion = new ConversionHelper(take, parameters);
    return Overloads.resultOf(give);
  }

  @Override
  public AggregationBuffer getNewAggregationBuffer() throws HiveException {
    Buffer buffer = new Buffer();
    try {
      buffer.evaluator = (UDAFEvaluator) UserClass.create(type);
    } catch (ReflectiveOperationException e) {
      throw failure(e);
    }
    reset(buffer);
    return buffer;
  }

  @Override
  public void reset(AggregationBuffer buffer) {
    ((Buffer) buffer).evaluator.init();
  }

  @Override
  public void iterate(AggregationBuffer buffer, Object[] row) throws HiveException {
    invoke(take, buffer, conversion.convertIfNecessary(row));
  }

  @Override
  public void merge(AggregationBuffer buffer, Object partial) throws HiveException {
    iterate(buffer, new Object[] {partial});
  }

  @Override
  public Object terminatePartial(AggregationBuffer buffer) throws HiveException {
    return invoke(give, buffer);
  }

  @Override
  public Object terminate(AggregationBuffer buffer) throws HiveException {
    return invoke(give, buffer);
  }

  private static Object invoke(Method method, AggregationBuffer buffer, Object... arguments) throws HiveException {
    try {
      return method.invoke(((Buffer) buffer).evaluator, arguments);
    } catch (ReflectiveOperationException e) {
      throw failure(e);
    }
  }

  private static HiveException failure(ReflectiveOperationException e) {
    return new HiveException(e instanceof InvocationTargetException ? e.getCause() : e);
  }
}
