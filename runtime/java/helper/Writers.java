package hs2d;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.common.type.HiveChar;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.common.type.HiveIntervalDayTime;
import org.apache.hadoop.hive.serde2.objectinspector.*;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.*;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.Text;

/** Turns whatever an inspector describes into the server's values. */
final class Writers {
  interface Writer {
    void write(Object value, Output out);
  }

  static Writer of(ObjectInspector inspector) {
    if (inspector instanceof VoidObjectInspector) {
      return (value, out) -> out.flag(false);
    }
    if (inspector instanceof HiveDecimalObjectInspector) {
      return decimal((HiveDecimalObjectInspector) inspector);
    }
    Writer writer = inspector instanceof PrimitiveObjectInspector ? primitive((PrimitiveObjectInspector) inspector) : complex(inspector);
    return (value, out) -> {
      if (out.flag(value != null)) {
        writer.write(value, out);
      }
    };
  }

  /** A decimal with too many digits for its type is NULL. */
  private static Writer decimal(HiveDecimalObjectInspector inspector) {
    return (value, out) -> {
      HiveDecimal given = value == null ? null : inspector.getPrimitiveJavaObject(value);
      BigDecimal scaled = given == null ? null : given.bigDecimalValue().setScale(inspector.scale(), RoundingMode.HALF_UP);
      if (out.flag(scaled != null && scaled.precision() <= inspector.precision())) {
        BigInteger unscaled = scaled.unscaledValue();
        out.wholeNumber(unscaled.shiftRight(Long.SIZE).longValue());
        out.wholeNumber(unscaled.longValue());
      }
    };
  }

  private static Writer primitive(PrimitiveObjectInspector inspector) {
    switch (inspector.getPrimitiveCategory()) {
      case BOOLEAN:
        return (value, out) -> out.flag(((BooleanObjectInspector) inspector).get(value));
      case BYTE: case SHORT: case INT: case LONG:
        return (value, out) -> out.wholeNumber(PrimitiveObjectInspectorUtils.getLong(value, inspector));
      case FLOAT:
        return (value, out) -> out.wholeNumber(Double.doubleToLongBits(((FloatObjectInspector) inspector).get(value)));
      case DOUBLE:
        return (value, out) -> out.wholeNumber(Double.doubleToLongBits(((DoubleObjectInspector) inspector).get(value)));
      case STRING:
        return (value, out) -> {
          if (value instanceof Text) {
            out.bytes(((Text) value).getBytes(), ((Text) value).getLength());
          } else {
            out.text((String) inspector.getPrimitiveJavaObject(value));
          }
        };
      case VARCHAR:
        return (value, out) -> out.text(inspector.getPrimitiveJavaObject(value).toString());
      case CHAR:
        return (value, out) -> out.text(((HiveChar) inspector.getPrimitiveJavaObject(value)).getStrippedValue());
      case BINARY:
        return (value, out) -> {
          BytesWritable bytes = ((BinaryObjectInspector) inspector).getPrimitiveWritableObject(value);
          out.bytes(bytes.getBytes(), bytes.getLength());
        };
      case DATE:
        return (value, out) -> out.wholeNumber(((DateObjectInspector) inspector).getPrimitiveWritableObject(value).getDays());
      case TIMESTAMP:
        return (value, out) -> {
          LocalDateTime time = ((TimestampObjectInspector) inspector).getPrimitiveJavaObject(value).toLocalDateTime();
          out.wholeNumber(time.toEpochSecond(ZoneOffset.UTC));
          out.wholeNumber(time.getNano());
        };
      case INTERVAL_YEAR_MONTH:
        return (value, out) -> out.wholeNumber(((HiveIntervalYearMonthObjectInspector) inspector).getPrimitiveJavaObject(value).getTotalMonths());
      case INTERVAL_DAY_TIME:
        return (value, out) -> {
          HiveIntervalDayTime interval = (HiveIntervalDayTime) inspector.getPrimitiveJavaObject(value);
          Duration floored = Duration.ofSeconds(interval.getTotalSeconds(), interval.getNanos());
          out.wholeNumber(floored.getSeconds());
          out.wholeNumber(floored.getNano());
        };
      default:
        throw new Refusal("a Java function cannot return a " + inspector.getTypeName());
    }
  }

  private static Writer complex(ObjectInspector inspector) {
    switch (inspector.getCategory()) {
      case LIST:
        ListObjectInspector lists = (ListObjectInspector) inspector;
        Writer element = of(lists.getListElementObjectInspector());
        return (value, out) -> {
          List<?> list = lists.getList(value);
          out.number(list.size());
          for (Object item : list) {
            element.write(item, out);
          }
        };
      case MAP:
        MapObjectInspector maps = (MapObjectInspector) inspector;
        Writer key = of(maps.getMapKeyObjectInspector());
        Writer mapped = of(maps.getMapValueObjectInspector());
        return (value, out) -> {
          Map<?, ?> map = maps.getMap(value);
          out.number(map.size());
          for (Map.Entry<?, ?> entry : map.entrySet()) {
            key.write(entry.getKey(), out);
            mapped.write(entry.getValue(), out);
          }
        };
      case STRUCT:
        return fields((StructObjectInspector) inspector);
      default:
        UnionObjectInspector unions = (UnionObjectInspector) inspector;
        Writer[] alternatives = unions.getObjectInspectors().stream().map(Writers::of).toArray(Writer[]::new);
        return (value, out) -> {
          out.number(unions.getTag(value));
          alternatives[unions.getTag(value)].write(unions.getField(value), out);
        };
    }
  }

  /** Writes the fields of a struct, with nothing to say whether it is NULL. */
  static Writer fields(StructObjectInspector inspector) {
    StructField[] fields = inspector.getAllStructFieldRefs().toArray(new StructField[0]);
    Writer[] writers = new Writer[fields.length];
    for (int i = 0; i < fields.length; i++) {
      writers[i] = of(fields[i].getFieldObjectInspector());
    }
    return (value, out) -> {
      for (int i = 0; i < fields.length; i++) {
        writers[i].write(inspector.getStructFieldData(value, fields[i]), out);
      }
    };
  }
}
