package hs2d;

import java.nio.ByteBuffer;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** A class with the arguments of one call in a statement. */
final class Binding {
  final UserClass type;
  final TypeInfo[] types;
  final ObjectInspector[] inspectors;
  final Readers.Reader[] readers;

  Binding(UserClass type, ByteBuffer in) {
    this.type = type;
    types = new TypeInfo[in.getInt()];
    inspectors = new ObjectInspector[types.length];
    readers = new Readers.Reader[types.length];
    for (int i = 0; i < types.length; i++) {
      types[i] = TypeInfoUtils.getTypeInfoFromTypeString(Readers.text(in));
      inspectors[i] = TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(types[i]);
      readers[i] = Readers.of(types[i]);
      if (in.get() != 0) {
        Object constant = readers[i].read(in);
        if (ObjectInspectorUtils.supportsConstantObjectInspector(inspectors[i])) {
          inspectors[i] = ObjectInspectorUtils.getConstantObjectInspector(inspectors[i], constant);
        }
      }
    }
  }
}
