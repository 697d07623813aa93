package dev.winnow.parquet;

import dev.winnow.model.Condition;
import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.IntStream;
import net.jpountz.xxhash.XXHashFactory;
import org.apache.parquet.format.BloomFilterHeader;

/**
 * Rules out a chunk whose Bloom filter lacks a value. It needs only the filter's header, and one
 * block a value.
 */
final class BloomFilters implements Evidence {
  private static final int BLOCK_BYTES = 32;

  /** The headers of today's format are shorter than a block. */
  private static final int HEADER_BYTES = BLOCK_BYTES;

  /** From Parquet's specification of the split-block filter. */
  private static final int[] SALT = {
    0x47b6137b, 0x44974d91, 0x8824ad5b, 0xa2b7289d, 0x705495c7, 0x2df1424b, 0x9efc4947, 0x5c6bfb31
  };

  @Override
  public boolean bearsOn(Chunk chunk, Condition.Test test) {
    return chunk.footer().holds(chunk.column().bloom_filter_offset, HEADER_BYTES)
        && valueOf(chunk, test).isPresent();
  }

  @Override
  public List<Span> bytesFor(Chunk chunk, Condition.Test test, FetchedBytes file) {
    Span header = headerOf(chunk);
    Optional<Span> bits = file.held().contains(header) ? bitsOf(chunk, file) : likelyBitsOf(chunk);
    return bits.map(found -> List.of(header, blockOf(found, hashOf(chunk, test))))
        .orElse(List.of(header));
  }

  @Override
  public Function<Condition.Test, Spans> read(Chunk chunk, FetchedBytes file) {
    Optional<Span> bits = bitsOf(chunk, file);
    return test -> {
      long hash = hashOf(chunk, test);
      return bits.filter(found -> !mightHold(file.read(blockOf(found, hash)), hash)).isPresent()
          ? Spans.NONE
          : chunk.allRows();
    };
  }

  /** Empty unless the test is for one value. */
  private static Optional<byte[]> valueOf(Chunk chunk, Condition.Test test) {
    return test instanceof Condition.Within within
            && within.low() != null
            && within.low().equals(within.high())
        ? LeafTypes.plainBytesOf(chunk.leaf().type(), within.low().value())
        : Optional.empty();
  }

  private static long hashOf(Chunk chunk, Condition.Test test) {
    byte[] value = valueOf(chunk, test).orElseThrow();
    return XXHashFactory.safeInstance().hash64().hash(value, 0, value.length, 0);
  }

  private static Span headerOf(Chunk chunk) {
    return Span.sized(chunk.column().bloom_filter_offset, HEADER_BYTES);
  }

  /** Saves a round trip where the footer gives the length. The header has the last word. */
  private static Optional<Span> likelyBitsOf(Chunk chunk) {
    int length = chunk.column().bloom_filter_length;
    return bitsAfter(chunk, length % BLOCK_BYTES, length - length % BLOCK_BYTES);
  }

  /** Empty for a filter that is damaged, or of a kind that is not known. */
  private static Optional<Span> bitsOf(Chunk chunk, FetchedBytes file) {
    var header = new BloomFilterHeader();
    OptionalInt length = Thrift.read(file.read(headerOf(chunk)), header);
    boolean known =
        length.isPresent()
            && header.algorithm.isSetBLOCK()
            && header.hash.isSetXXHASH()
            && header.compression.isSetUNCOMPRESSED();
    return known ? bitsAfter(chunk, length.getAsInt(), header.numBytes) : Optional.empty();
  }

  private static Optional<Span> bitsAfter(Chunk chunk, int headerLength, int length) {
    long start = chunk.column().bloom_filter_offset + headerLength;
    return length % BLOCK_BYTES == 0 && chunk.footer().holds(start, length)
        ? Optional.of(Span.sized(start, length))
        : Optional.empty();
  }

  private static Span blockOf(Span bits, long hash) {
    long block = ((hash >>> Integer.SIZE) * (bits.length() / BLOCK_BYTES)) >>> Integer.SIZE;
    return Span.sized(bits.start() + block * BLOCK_BYTES, BLOCK_BYTES);
  }

  private static boolean mightHold(byte[] block, long hash) {
    ByteBuffer words = ByteBuffer.wrap(block).order(ByteOrder.LITTLE_ENDIAN);
    return IntStream.of(SALT)
        .allMatch(salt -> (words.getInt() & (1 << (((int) hash * salt) >>> 27))) != 0);
  }
}
