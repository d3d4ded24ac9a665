package hs2d;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDAF;
import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.hive.ql.udf.UDFType;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFResolver;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;

/** A class that implements a function, and the jars that it sees. */
final class UserClass {
  private static final Map<String, ClassLoader> loaders = new HashMap<>();

  private final ClassLoader loader;
  private final Class<?> type;

  UserClass(ByteBuffer in) throws IOException {
    loader = loaderOf(Readers.text(in));
    enter();
    String name = Readers.text(in);
    try {
      type = Class.forName(name, true, loader);
    } catch (ClassNotFoundException e) {
      throw new Refusal("Class " + name + " not found; name its jar in ADD JAR or USING JAR");
    }
  }

  private static synchronized ClassLoader loaderOf(String jars) throws IOException {
    if (!loaders.containsKey(jars)) {
      List<URL> urls = new ArrayList<>();
      for (String jar : jars.split("\n")) {
        if (!jar.isEmpty()) {
          urls.add(new File(jar).toURI().toURL());
        }
      }
      loaders.put(jars, new URLClassLoader(urls.toArray(new URL[0]), Helper.class.getClassLoader()));
    }
    return loaders.get(jars);
  }

  /** Lets the code that this thread runs find the class's jars. */
  void enter() {
    Thread.currentThread().setContextClassLoader(loader);
  }

  private boolean is(Class<?> base) {
    return base.isAssignableFrom(type);
  }

  void describe(Output out) {
    if (is(UDF.class) || is(GenericUDF.class)) {
      out.text("scalar");
    } else if (is(GenericUDTF.class)) {
      out.text("table");
    } else if (is(UDAF.class) || is(GenericUDAFResolver.class)) {
      out.text("aggregate");
    } else {
      throw new Refusal("the class is not a UDF, GenericUDF, GenericUDTF, UDAF or GenericUDAFResolver");
    }
    Description help = type.getAnnotation(Description.class);
    out.text(help == null ? "" : help.value());
    out.text(help == null ? "" : help.extended());
  }

  boolean isVolatile() {
    UDFType declared = type.getAnnotation(UDFType.class);
    return declared != null && (!declared.deterministic() || declared.stateful());
  }

  Instance instantiate(Binding binding) throws Exception {
    Object function = create(type);
    if (function instanceof UDF) {
      return Scalar.of((UDF) function, binding);
    } else if (function instanceof GenericUDF) {
      return Scalar.of((GenericUDF) function, binding);
    } else if (function instanceof GenericUDTF) {
      return new Table((GenericUDTF) function, binding);
    }
    return new Aggregate(function, binding);
  }

  static Object create(Class<?> type) throws ReflectiveOperationException {
    Constructor<?> constructor = type.getDeclaredConstructor();
    constructor.setAccessible(true);
    return constructor.newInstance();
  }
}
