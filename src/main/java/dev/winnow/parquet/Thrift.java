package dev.winnow.parquet;

import dev.winnow.support.FileFailure;
import java.util.Arrays;
import java.util.OptionalInt;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.transport.TMemoryBuffer;

/**
 * Reads and writes Parquet's metadata. The library's own helpers set no limit on a page header, do
 * not tell its length, and start a logger that prints a warning.
 */
final class Thrift {
  private Thrift() {}

  /**
   * Fills in the structure, and returns how many bytes it took; empty if they do not hold one. No
   * list or string may claim to be longer than the input, which bounds what is allocated.
   */
  static OptionalInt read(byte[] bytes, TBase<?, ?> structure) {
    try {
      var input = new TMemoryBuffer(bytes.length);
      input.write(bytes, 0, bytes.length);
      structure.read(new TCompactProtocol(input, bytes.length, bytes.length));
      int unread = input.read(new byte[bytes.length], 0, bytes.length);
      return OptionalInt.of(bytes.length - unread);
    } catch (TException | RuntimeException | StackOverflowError malformed) {
      return OptionalInt.empty();
    }
  }

  static byte[] write(TBase<?, ?> structure) {
    try {
      var output = new TMemoryBuffer(1024);
      structure.write(new TCompactProtocol(output));
      return Arrays.copyOf(output.getArray(), output.length());
    } catch (TException e) {
      throw FileFailure.damaged("its metadata is incomplete: " + e.getMessage());
    }
  }

  static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw FileFailure.damaged(otherwise);
    }
  }
}
