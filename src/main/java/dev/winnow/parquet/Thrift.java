package dev.winnow.parquet;

import dev.winnow.support.FileFailure;
import java.util.Arrays;
import java.util.OptionalInt;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TConfiguration;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.transport.TMemoryBuffer;
import shaded.parquet.org.apache.thrift.transport.TTransport;
import shaded.parquet.org.apache.thrift.transport.TTransportException;

/**
 * Reads and writes Parquet's metadata. The library's own helpers set no limit on a page header, do
 * not tell its length, and start a logger that prints a warning.
 */
final class Thrift {
  private Thrift() {}

  /** Fills in the structure, and returns how many bytes it took; empty if they do not hold one. */
  static OptionalInt read(byte[] bytes, TBase<?, ?> structure) {
    return read(bytes, 0, structure);
  }

  static OptionalInt read(byte[] bytes, int start, TBase<?, ?> structure) {
    try {
      var input = new Input(bytes, start);
      structure.read(input.protocol());
      return OptionalInt.of(input.position - start);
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

  /** Reads an array in place, which the library's own transports would copy. */
  static final class Input extends TTransport {
    private final byte[] bytes;
    private int position;

    Input(byte[] bytes, int position) {
      this.bytes = bytes;
      this.position = position;
    }

    /** No list or string may claim to be longer than the input, which bounds what is allocated. */
    TCompactProtocol protocol() {
      return new TCompactProtocol(this, bytes.length, bytes.length);
    }

    @Override
    public int read(byte[] target, int offset, int length) throws TTransportException {
      checkReadBytesAvailable(length);
      System.arraycopy(bytes, position, target, offset, length);
      position += length;
      return length;
    }

    @Override
    public void checkReadBytesAvailable(long count) throws TTransportException {
      if (count > getBytesRemainingInBuffer()) {
        throw new TTransportException(TTransportException.END_OF_FILE);
      }
    }

    @Override
    public byte[] getBuffer() {
      return bytes;
    }

    @Override
    public int getBufferPosition() {
      return position;
    }

    @Override
    public int getBytesRemainingInBuffer() {
      return bytes.length - position;
    }

    @Override
    public void consumeBuffer(int count) {
      position += count;
    }

    @Override
    public TConfiguration getConfiguration() {
      return TConfiguration.DEFAULT;
    }

    @Override
    public void write(byte[] source, int offset, int length) {
      throw new UnsupportedOperationException();
    }

    @Override
    public boolean isOpen() {
      return true;
    }

    @Override
    public void open() {}

    @Override
    public void close() {}

    @Override
    public void updateKnownMessageSize(long size) {}

    @Override
    public void resetMessageSizeAndConsumedBytes(long size) {}
  }
}
