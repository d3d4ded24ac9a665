package hs2d;

import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.hadoop.hive.ql.exec.DefaultUDFMethodResolver;
import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFUtils.ConversionHelper;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/** A UDF or a GenericUDF. */
final class Scalar implements Instance {
  private interface Body {
    Object apply(Object[] arguments) throws Exception;
  }

  private final Readers.Reader[] readers;
  private final Body body;
  private final ObjectInspector result;
  private final Writers.Writer writer;
  private final AutoCloseable resources;

  private Scalar(Readers.Reader[] readers, Body body, ObjectInspector result, AutoCloseable resources) {
    this.readers = readers;
    this.body = body;
    this.result = result;
    this.resources = resources;
    writer = Writers.of(result);
  }

  static Scalar of(UDF udf, Binding binding) throws Exception {
    Method method = udf.getResolver().getClass() == DefaultUDFMethodResolver.class
        ? Overloads.choose(Overloads.named("evaluate", udf.getClass()), binding.types)
        : udf.getResolver().getEvalMethod(Arrays.asList(binding.types));
    method.setAccessible(true);
    Readers.Reader[] readers = binding.readers.clone();
    ObjectInspector[] inspectors = binding.inspectors.clone();
    Class<?>[] parameters = method.getParameterTypes();
    for (int i = 0; i < Math.min(readers.length, parameters.length); i++) {
      if (parameters[i] == String.class && binding.types[i].equals(TypeInfoFactory.stringTypeInfo)) {
        readers[i] = Readers.JAVA_STRING;
        inspectors[i] = PrimitiveObjectInspectorFactory.javaStringObjectInspector;
      }
    }
    ConversionHelper conversion = new ConversionHelper(method, inspectors);
    return new Scalar(readers, arguments -> method.invoke(udf, conversion.convertIfNecessary(arguments)), Overloads.resultOf(method), () -> {});
  }

  static Scalar of(GenericUDF udf, Binding binding) throws Exception {
    Body body = arguments -> {
      GenericUDF.DeferredObject[] deferred = new GenericUDF.DeferredObject[arguments.length];
      for (int i = 0; i < deferred.length; i++) {
        deferred[i] = new GenericUDF.DeferredJavaObject(arguments[i]);
      }
      return udf.evaluate(deferred);
    };
    return new Scalar(binding.readers, body, udf.initialize(binding.inspectors.clone()), udf);
  }

  @Override
  public String resultType() {
    return result.getTypeName();
  }

  @Override
  public void perform(Helper.Op op, ByteBuffer in, Output out) throws Exception {
    int count = in.getInt();
    Rows rows = new Rows(in, readers);
    for (int i = 0; i < count; i++) {
      writer.write(body.apply(rows.next()), out);
    }
  }

  @Override
  public void close() throws Exception {
    resources.close();
  }
}
