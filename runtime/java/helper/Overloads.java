package hs2d;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.typeinfo.*;

/**
 * Chooses among overloaded methods. Hive's own resolver would load its registry of all
 * built-in functions, which is slow and needs jars that a site may not have.
 */
final class Overloads {
  // Fewer conversions win; then fewer that leave a family of types; then narrower numbers.
  private static final long CONVERSION = 1L << 32;
  private static final long OTHER_FAMILY = 1L << 16;
  private static final long IMPOSSIBLE = 1L << 48;
  private static final List<String> NUMBERS = Arrays.asList("BYTE", "SHORT", "INT", "LONG", "DECIMAL", "FLOAT", "DOUBLE", "STRING");

  /** Returns the public methods of that name, in a fixed order. */
  static List<Method> named(String name, Class<?> owner) {
    List<Method> methods = new ArrayList<>(Arrays.asList(owner.getMethods()));
    methods.removeIf(method -> !method.getName().equals(name));
    methods.sort(Comparator.comparing(Method::isBridge).thenComparing(Method::toString));
    methods.forEach(method -> method.setAccessible(true));
    return methods;
  }

  static Method choose(List<Method> methods, TypeInfo[] given) {
    Method best = null;
    long least = IMPOSSIBLE;
    for (Method method : methods) {
      List<TypeInfo> taken = TypeInfoUtils.getParameterTypeInfos(method, given.length);
      long total = taken == null ? IMPOSSIBLE : 0;
      for (int i = 0; i < given.length && total < IMPOSSIBLE; i++) {
        total += cost(given[i], taken.get(i));
      }
      if (total < least) {
        best = method;
        least = total;
      }
    }
    if (best == null) {
      throw new Refusal("no method takes " + Arrays.toString(given) + "; there are " + methods);
    }
    return best;
  }

  private static long cost(TypeInfo given, TypeInfo taken) {
    if (given.equals(taken) || TypeInfoUtils.doPrimitiveCategoriesMatch(given, taken)) {
      return 0;
    }
    if (given instanceof ListTypeInfo && taken instanceof ListTypeInfo) {
      return cost(((ListTypeInfo) given).getListElementTypeInfo(), ((ListTypeInfo) taken).getListElementTypeInfo());
    }
    if (given instanceof MapTypeInfo && taken instanceof MapTypeInfo) {
      MapTypeInfo from = (MapTypeInfo) given;
      MapTypeInfo to = (MapTypeInfo) taken;
      return Math.max(cost(from.getMapKeyTypeInfo(), to.getMapKeyTypeInfo()), cost(from.getMapValueTypeInfo(), to.getMapValueTypeInfo()));
    }
    long width = taken instanceof PrimitiveTypeInfo ? NUMBERS.indexOf(((PrimitiveTypeInfo) taken).getPrimitiveCategory().name()) + 1 : 0;
    if (given.equals(TypeInfoFactory.voidTypeInfo)) {
      return width;
    }
    if (taken.equals(TypeInfoFactory.unknownTypeInfo)) { // the method takes any Object
      return CONVERSION + OTHER_FAMILY + NUMBERS.size() + 1;
    }
    if (!TypeInfoUtils.implicitConvertible(given, taken)) {
      return IMPOSSIBLE;
    }
    return CONVERSION + (familyOf(given) == familyOf(taken) ? 0 : OTHER_FAMILY) + width;
  }

  private static Object familyOf(TypeInfo type) {
    return PrimitiveObjectInspectorUtils.getPrimitiveGrouping(((PrimitiveTypeInfo) type).getPrimitiveCategory());
  }

  static ObjectInspector resultOf(Method method) {
    return ObjectInspectorFactory.getReflectionObjectInspector(method.getGenericReturnType(), ObjectInspectorFactory.ObjectInspectorOptions.JAVA);
  }
}
