package dev.winnow.parquet;

import dev.winnow.model.Condition;
import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jpountz.xxhash.XXHashFactory;
import org.apache.parquet.format.BloomFilterHeader;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;

/**
 * Rules out row groups whose Bloom filters lack every value that is asked for. It needs only each
 * filter's header, and one block a value.
 */
public final class BloomFilters {
  private static final int BLOCK_BYTES = 32;

  /** The headers of today's format are shorter than a block. */
  private static final int HEADER_BYTES = BLOCK_BYTES;

  /** From Parquet's specification of the split-block filter. */
  private static final int[] SALT = {
    0x47b6137b, 0x44974d91, 0x8824ad5b, 0xa2b7289d, 0x705495c7, 0x2df1424b, 0x9efc4947, 0x5c6bfb31
  };

  /** One value, looked up in one chunk's filter. */
  private record Lookup(ColumnMetaData column, long hash) {}

  private final Footer footer;
  private final Condition condition;
  private final List<RowGroup> groups;
  private final List<Lookup> lookups = new ArrayList<>();
  private final Map<Long, Optional<Span>> bitsByOffset = new HashMap<>();

  /** Of the row groups that their statistics leave, and that their filters could rule out. */
  public BloomFilters(Footer footer, Condition condition) {
    this.footer = footer;
    this.condition = condition;
    this.groups =
        footer.hasBloomFilters()
            ? footer.rowGroups().stream()
                .filter(
                    group ->
                        RowGroupPruner.mightMatch(footer, group, condition)
                            && !mightMatch(group, lookup -> false))
                .toList()
            : List.of();
    for (RowGroup group : groups) {
      Condition.intervalsOf(condition)
          .forEach(interval -> lookupOf(group, interval).ifPresent(lookups::add));
    }
  }

  /** The bytes of the filtered columns that the filters might save. */
  public long bytesAtStake() {
    return lookups.stream()
        .map(Lookup::column)
        .collect(
            Collectors.toMap(
                column -> column.bloom_filter_offset,
                column -> column.total_compressed_size,
                Math::max))
        .values()
        .stream()
        .mapToLong(Long::longValue)
        .sum();
  }

  /** The bytes to fetch next. Call it again once they are held, until it returns none. */
  public Spans missing(FetchedBytes file) {
    List<Span> wanted = new ArrayList<>();
    for (Lookup lookup : lookups) {
      ColumnMetaData column = lookup.column();
      wanted.add(headerOf(column));
      Optional<Span> bits =
          file.held().contains(headerOf(column)) ? bitsOf(column, file) : likelyBitsOf(column);
      bits.ifPresent(found -> wanted.add(blockOf(found, lookup.hash())));
    }
    return Spans.of(wanted).minus(file.held());
  }

  /** The footer without the row groups that are ruled out. Nothing may be {@link #missing}. */
  public Footer prune(FetchedBytes file) {
    Set<RowGroup> absent = Collections.newSetFromMap(new IdentityHashMap<>());
    groups.stream()
        .filter(group -> !mightMatch(group, lookup -> mightHold(lookup, file)))
        .forEach(absent::add);
    return absent.isEmpty()
        ? footer
        : footer.withRowGroups(
            footer.rowGroups().stream().filter(group -> !absent.contains(group)).toList());
  }

  private boolean mightMatch(RowGroup group, Predicate<Lookup> mightHold) {
    return Condition.mightHold(
        condition,
        interval ->
            RowGroupPruner.mightMatch(footer, group, interval)
                && lookupOf(group, interval).map(mightHold::test).orElse(true));
  }

  /** Empty unless the interval is one value, of a chunk that has a filter. */
  private Optional<Lookup> lookupOf(RowGroup group, Condition.Within interval) {
    Condition.Bound only = interval.low();
    Leaf leaf =
        footer.field(interval.leaf().column()).plainLeafAt(interval.leaf().fields()).orElse(null);
    if (leaf == null || only == null || !only.equals(interval.high())) {
      return Optional.empty();
    }
    ColumnMetaData column = Footer.chunk(group, leaf).meta_data;
    return !footer.holds(column.bloom_filter_offset, HEADER_BYTES)
        ? Optional.empty()
        : LeafTypes.plainBytesOf(leaf.type(), only.value())
            .map(
                bytes ->
                    new Lookup(
                        column,
                        XXHashFactory.safeInstance().hash64().hash(bytes, 0, bytes.length, 0)));
  }

  private static Span headerOf(ColumnMetaData column) {
    return Span.sized(column.bloom_filter_offset, HEADER_BYTES);
  }

  /** Saves a round trip where the footer gives the length. The header has the last word. */
  private Optional<Span> likelyBitsOf(ColumnMetaData column) {
    int headerLength = column.bloom_filter_length % BLOCK_BYTES;
    return bitsAt(
        column.bloom_filter_offset + headerLength, column.bloom_filter_length - headerLength);
  }

  /** Empty for a filter that is damaged, or of a kind that is not known. */
  private Optional<Span> bitsOf(ColumnMetaData column, FetchedBytes file) {
    return bitsByOffset.computeIfAbsent(
        column.bloom_filter_offset,
        offset -> {
          var header = new BloomFilterHeader();
          OptionalInt length = Thrift.read(file.read(headerOf(column)), header);
          boolean known =
              length.isPresent()
                  && header.algorithm.isSetBLOCK()
                  && header.hash.isSetXXHASH()
                  && header.compression.isSetUNCOMPRESSED();
          return known ? bitsAt(offset + length.getAsInt(), header.numBytes) : Optional.empty();
        });
  }

  private Optional<Span> bitsAt(long start, int length) {
    return length % BLOCK_BYTES == 0 && footer.holds(start, length)
        ? Optional.of(Span.sized(start, length))
        : Optional.empty();
  }

  private static Span blockOf(Span bits, long hash) {
    long block = ((hash >>> Integer.SIZE) * (bits.length() / BLOCK_BYTES)) >>> Integer.SIZE;
    return Span.sized(bits.start() + block * BLOCK_BYTES, BLOCK_BYTES);
  }

  private boolean mightHold(Lookup lookup, FetchedBytes file) {
    return bitsOf(lookup.column(), file)
        .map(
            bits -> {
              ByteBuffer block =
                  ByteBuffer.wrap(file.read(blockOf(bits, lookup.hash())))
                      .order(ByteOrder.LITTLE_ENDIAN);
              return IntStream.of(SALT)
                  .allMatch(
                      salt -> (block.getInt() & (1 << (((int) lookup.hash() * salt) >>> 27))) != 0);
            })
        .orElse(true);
  }
}
