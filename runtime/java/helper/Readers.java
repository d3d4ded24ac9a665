package hs2d;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.common.type.*;
import org.apache.hadoop.hive.serde2.io.*;
import org.apache.hadoop.hive.serde2.objectinspector.StandardUnionObjectInspector.StandardUnion;
import org.apache.hadoop.hive.serde2.typeinfo.*;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;

/** Turns the server's values into new objects for Hive's standard Writable inspectors. */
final class Readers {
  interface Reader {
    Object read(ByteBuffer in);
  }

  /** Reads a string as a String, which spares a method that wants one the way through Text. */
  static final Reader JAVA_STRING = nullable(Readers::text);

  static Reader of(TypeInfo type) {
    return nullable(type instanceof PrimitiveTypeInfo ? primitive((PrimitiveTypeInfo) type) : complex(type));
  }

  private static Reader nullable(Reader reader) {
    return in -> in.get() == 0 ? null : reader.read(in);
  }

  /** Skips some bytes, and returns where they begin. */
  private static int skip(ByteBuffer in, int length) {
    int start = in.position();
    in.position(start + length);
    return start;
  }

  static String text(ByteBuffer in) {
    int length = in.getInt();
    return new String(in.array(), skip(in, length), length, StandardCharsets.UTF_8);
  }

  private static byte[] bytes(ByteBuffer in, int length) {
    byte[] bytes = new byte[length];
    in.get(bytes);
    return bytes;
  }

  private static Reader primitive(PrimitiveTypeInfo type) {
    switch (type.getPrimitiveCategory()) {
      case VOID: return in -> null;
      case BOOLEAN: return in -> new BooleanWritable(in.get() != 0);
      case BYTE: return in -> new ByteWritable((byte) in.getLong());
      case SHORT: return in -> new ShortWritable((short) in.getLong());
      case INT: return in -> new IntWritable((int) in.getLong());
      case LONG: return in -> new LongWritable(in.getLong());
      case FLOAT: return in -> new FloatWritable((float) in.getDouble());
      case DOUBLE: return in -> new DoubleWritable(in.getDouble());
      case BINARY: return in -> new BytesWritable(bytes(in, in.getInt()));
      case DATE: return in -> new DateWritable((int) in.getLong());
      case CHAR: return in -> new HiveCharWritable(new HiveChar(text(in), ((CharTypeInfo) type).getLength()));
      case VARCHAR: return in -> new HiveVarcharWritable(new HiveVarchar(text(in), ((VarcharTypeInfo) type).getLength()));
      case INTERVAL_YEAR_MONTH: return in -> new HiveIntervalYearMonthWritable(new HiveIntervalYearMonth((int) in.getLong()));
      case INTERVAL_DAY_TIME: return in -> new HiveIntervalDayTimeWritable(new HiveIntervalDayTime(in.getLong(), (int) in.getLong()));
      case TIMESTAMP:
        return in -> new TimestampWritable(Timestamp.valueOf(LocalDateTime.ofEpochSecond(in.getLong(), (int) in.getLong(), ZoneOffset.UTC)));
      case DECIMAL:
        int scale = ((DecimalTypeInfo) type).scale();
        return in -> new HiveDecimalWritable(HiveDecimal.create(new BigDecimal(new BigInteger(bytes(in, 16)), scale)));
      case STRING:
        return in -> {
          Text text = new Text();
          int length = in.getInt();
          text.set(in.array(), skip(in, length), length);
          return text;
        };
      default:
        throw new Refusal("a Java function cannot take a " + type);
    }
  }

  private static Reader[] each(List<TypeInfo> types) {
    return types.stream().map(Readers::of).toArray(Reader[]::new);
  }

  private static Reader complex(TypeInfo type) {
    switch (type.getCategory()) {
      case LIST:
        Reader element = of(((ListTypeInfo) type).getListElementTypeInfo());
        return in -> {
          List<Object> list = new ArrayList<>();
          for (int left = in.getInt(); left > 0; left--) {
            list.add(element.read(in));
          }
          return list;
        };
      case MAP:
        Reader key = of(((MapTypeInfo) type).getMapKeyTypeInfo());
        Reader value = of(((MapTypeInfo) type).getMapValueTypeInfo());
        return in -> {
          Map<Object, Object> map = new LinkedHashMap<>();
          for (int left = in.getInt(); left > 0; left--) {
            map.put(key.read(in), value.read(in));
          }
          return map;
        };
      case STRUCT:
        Reader[] fields = each(((StructTypeInfo) type).getAllStructFieldTypeInfos());
        return in -> {
          List<Object> struct = new ArrayList<>(fields.length);
          for (Reader field : fields) {
            struct.add(field.read(in));
          }
          return struct;
        };
      default:
        Reader[] alternatives = each(((UnionTypeInfo) type).getAllUnionObjectTypeInfos());
        return in -> {
          int tag = in.getInt();
          return new StandardUnion((byte) tag, alternatives[tag].read(in));
        };
    }
  }
}
