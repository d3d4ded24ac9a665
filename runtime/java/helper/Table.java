package hs2d;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;

/** A GenericUDTF. Each row of its reply is the number of the row that gave it, and then its values. */
final class Table implements Instance {
  private final GenericUDTF udtf;
  private final Readers.Reader[] readers;
  private final StructObjectInspector result;
  private Output out;
  private int source;

  Table(GenericUDTF udtf, Binding binding) throws Exception {
    this.udtf = udtf;
    readers = binding.readers;
    List<String> names = new ArrayList<>();
    for (int i = 0; i < readers.length; i++) {
      names.add("_col" + i);
    }
    result = udtf.initialize(ObjectInspectorFactory.getStandardStructObjectInspector(names, Arrays.asList(binding.inspectors)));
    Writers.Writer writer = Writers.fields(result);
    udtf.setCollector(row -> {
      out.number(source);
      writer.write(row, out);
    });
  }

  @Override
  public String resultType() {
    return result.getTypeName();
  }

  @Override
  public void perform(Helper.Op op, ByteBuffer in, Output out) throws Exception {
    this.out = out;
    source = 0;
    if (op == Helper.Op.CLOSE) {
      udtf.close();
    } else {
      int count = in.getInt();
      for (Rows rows = new Rows(in, readers); source < count; source++) {
        udtf.process(rows.next());
      }
    }
    out.check();
  }
}
