package hs2d;

import java.nio.ByteBuffer;

/** Walks the columns of a request side by side. */
final class Rows {
  private final Readers.Reader[] readers;
  private final ByteBuffer[] columns;

  Rows(ByteBuffer in, Readers.Reader... readers) {
    this.readers = readers;
    columns = new ByteBuffer[readers.length];
    for (int i = 0; i < columns.length; i++) {
      int length = in.getInt();
      columns[i] = in.duplicate();
      in.position(in.position() + length);
    }
  }

  Object[] next() {
    Object[] row = new Object[columns.length];
    for (int i = 0; i < row.length; i++) {
      row[i] = readers[i].read(columns[i]);
    }
    return row;
  }
}
