package hs2d;

import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.InvocationTargetException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.hive.ql.exec.UDFArgumentLengthException;
import org.apache.hadoop.hive.ql.exec.UDFArgumentTypeException;

/** Answers the server's requests, with a thread for each lane. The Go package describes the messages. */
public final class Helper {
  enum Op { DESCRIBE, BIND, RESET, EVALUATE, GENERATE, CLOSE, UPDATE, MERGE, STATE, RESULT }

  private enum Status { OK, FAILED, BAD_CLASS, BAD_ARGUMENTS, BAD_COUNT, BAD_TYPE }

  private static final Op[] OPS = Op.values();
  private static final int FIRST_DESCRIPTOR = 3;
  private static final int MAX_CAUSES = 5;
  private static final int MAX_FRAMES = 5;
  private static final int MAX_MESSAGE = 2000;

  private static final Map<Integer, Binding> bindings = new ConcurrentHashMap<>();
  private static final Map<Integer, Instance> instances = new ConcurrentHashMap<>();

  public static void main(String[] args) {
    for (int lane = 0; lane < Integer.parseInt(args[0]); lane++) {
      int descriptor = FIRST_DESCRIPTOR + 2 * lane;
      new Thread(() -> serve(descriptor), "lane-" + lane).start();
    }
  }

  private static void serve(int descriptor) {
    try (DataInputStream requests = new DataInputStream(new FileInputStream("/dev/fd/" + descriptor));
        OutputStream replies = new FileOutputStream("/dev/fd/" + (descriptor + 1))) {
      byte[] request = new byte[0];
      Output out = new Output();
      while (true) {
        requests.readFully(request = sized(request, Integer.BYTES), 0, Integer.BYTES);
        int length = ByteBuffer.wrap(request).getInt();
        requests.readFully(request = sized(request, length), 0, length);
        answer(ByteBuffer.wrap(request, 0, length), out);
        out.send(replies);
      }
    } catch (IOException | RuntimeException | Error e) {
      e.printStackTrace();
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }

  private static byte[] sized(byte[] buffer, int length) {
    return buffer.length >= length ? buffer : new byte[length + length / 4];
  }

  private static void answer(ByteBuffer in, Output out) {
    Op op = OPS[in.get()];
    try {
      out.begin(Status.OK.ordinal());
      perform(op, in, out);
    } catch (Throwable thrown) {
      Throwable e = thrown instanceof InvocationTargetException ? thrown.getCause() : thrown;
      out.begin(statusOf(op, e).ordinal());
      out.raw(explain(e).getBytes(StandardCharsets.UTF_8));
    }
    Thread.interrupted();
  }

  private static void perform(Op op, ByteBuffer in, Output out) throws Exception {
    switch (op) {
      case DESCRIBE:
        new UserClass(in).describe(out);
        break;
      case BIND:
        UserClass type = new UserClass(in);
        int id = in.getInt();
        Binding binding = new Binding(type, in);
        Instance sample = type.instantiate(binding);
        out.flag(type.isVolatile());
        out.text(sample.resultType());
        out.text(sample.partialType());
        bindings.put(id, binding);
        break;
      case RESET:
        for (Instance instance : instances.values()) {
          instance.close();
        }
        instances.clear();
        bindings.clear();
        break;
      default:
        call(op, in, out);
    }
  }

  private static void call(Op op, ByteBuffer in, Output out) throws Exception {
    Binding binding = bindings.get(in.getInt());
    int id = in.getInt();
    binding.type.enter();
    Instance instance = op == Op.CLOSE ? instances.remove(id) : instances.get(id);
    if (instance == null) {
      instance = binding.type.instantiate(binding);
      instances.put(id, instance);
    }
    synchronized (instance) { // its last call may have come down another lane
      instance.perform(op, in, out);
    }
  }

  private static Status statusOf(Op op, Throwable e) {
    if (op != Op.BIND) {
      return op == Op.DESCRIBE ? Status.BAD_CLASS : Status.FAILED;
    }
    if (e instanceof UDFArgumentLengthException) {
      return Status.BAD_COUNT;
    }
    return e instanceof UDFArgumentTypeException ? Status.BAD_TYPE : Status.BAD_ARGUMENTS;
  }

  /** Returns the exception and its causes, each with the frames above the helper's own. */
  private static String explain(Throwable e) {
    if (e instanceof Refusal) {
      return e.getMessage();
    }
    StringBuilder text = new StringBuilder();
    for (int depth = 0; e != null && depth < MAX_CAUSES; depth++, e = e.getCause()) {
      String line = e.toString();
      text.append(depth == 0 ? "" : "\nCaused by: ").append(line, 0, Math.min(line.length(), MAX_MESSAGE));
      int shown = 0;
      for (StackTraceElement frame : e.getStackTrace()) {
        String name = frame.getClassName();
        if (shown++ == MAX_FRAMES || name.startsWith("hs2d.") || name.startsWith("jdk.internal.reflect.")) {
          break;
        }
        text.append("\n\tat ").append(frame);
      }
    }
    return text.toString();
  }
}
