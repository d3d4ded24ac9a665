package hs2d;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** A reply that is being written. */
final class Output {
  private static final int MAX_REPLY = 256 << 20;

  private ByteBuffer buffer = ByteBuffer.allocate(1 << 16);
  private boolean overflowed;

  void begin(int status) {
    overflowed = false;
    buffer.clear();
    buffer.putInt(0).put((byte) status);
  }

  void send(OutputStream to) throws IOException {
    buffer.putInt(0, buffer.position() - Integer.BYTES);
    to.write(buffer.array(), 0, buffer.position());
  }

  /** Fails if the reply is incomplete, even if the user's code has caught the first such failure. */
  void check() {
    if (overflowed) {
      throw new Refusal("its results for one batch of rows exceed " + (MAX_REPLY >> 20) + " MiB; if they are meant to, lower hs2d.batch.size");
    }
  }

  private ByteBuffer room(int bytes) {
    if (buffer.remaining() < bytes) {
      long needed = (long) buffer.position() + bytes;
      overflowed |= needed > MAX_REPLY;
      check();
      buffer = ByteBuffer.allocate((int) Math.min(2 * needed, MAX_REPLY)).put(buffer.array(), 0, buffer.position());
    }
    return buffer;
  }

  /** Writes a boolean, and returns it. */
  boolean flag(boolean value) {
    room(1).put((byte) (value ? 1 : 0));
    return value;
  }

  void number(int value) {
    room(Integer.BYTES).putInt(value);
  }

  void wholeNumber(long value) {
    room(Long.BYTES).putLong(value);
  }

  void raw(byte[] bytes) {
    room(bytes.length).put(bytes);
  }

  void bytes(byte[] bytes, int length) {
    number(length);
    room(length).put(bytes, 0, length);
  }

  void text(String text) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    bytes(bytes, bytes.length);
  }
}
