package hs2d;

import java.nio.ByteBuffer;

/** An object of a user's class, initialised for one call in a statement. */
interface Instance {
  String resultType();

  default String partialType() {
    return "void";
  }

  void perform(Helper.Op op, ByteBuffer in, Output out) throws Exception;

  /** Is called when the statement has ended. */
  default void close() throws Exception {}
}
