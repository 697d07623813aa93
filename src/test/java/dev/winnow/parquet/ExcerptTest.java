package dev.winnow.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import dev.winnow.support.FileFailure;
import dev.winnow.testing.Oracle;
import dev.winnow.testing.PagedFile;
import dev.winnow.testing.RandomFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Timeout(60)
class ExcerptTest {
  @TempDir Path temp;

  /** In its excerpt, every byte that was not fetched is spoiled. */
  private static final class Copy extends HeldBytes {
    int rounds;
    boolean cutsPages;

    Copy(byte[] source) {
      super(source);
    }

    Footer footer() {
      fetch(Spans.of(new Span(Math.max(0, source.length - 8), source.length)));
      Span location = Footer.locate(this, source.length);
      held = held.union(Spans.of(location));
      return new Footer(this, location);
    }

    byte[] excerptOf(BitSet rows, long mergeGapBytes) {
      Footer footer = footer();
      Excerpt excerpt =
          new Excerpt(RowSelection.all(footer).narrowedTo(rows), footer.allColumns())
              .skippingPages(
                  this, new Skipping(mergeGapBytes, cutsPages, 0, (file, numbers) -> Map.of()));
      for (Spans missing = excerpt.missing(this);
          !missing.isEmpty();
          missing = excerpt.missing(this)) {
        assertThat(missing.minus(held).isEmpty()).as("a round that brings nothing new").isFalse();
        fetch(missing);
        rounds++;
      }
      excerpt.write(this);
      byte[] file = Arrays.copyOf(source, source.length + appended.size());
      Spans.of(new Span(4, source.length))
          .minus(held)
          .list()
          .forEach(hole -> Arrays.fill(file, (int) hole.start(), (int) hole.end(), (byte) 0xAB));
      System.arraycopy(appended.toByteArray(), 0, file, source.length, appended.size());
      return file;
    }
  }

  static IntStream seeds() {
    return IntStream.range(0, 80);
  }

  private Copy assertExcerptHolds(byte[] source, BitSet rows, long mergeGapBytes)
      throws IOException {
    return assertExcerptHolds(new Copy(source), rows, mergeGapBytes);
  }

  private Copy assertExcerptHolds(Copy copy, BitSet rows, long mergeGapBytes) throws IOException {
    Path excerpt =
        Files.write(temp.resolve("excerpt.parquet"), copy.excerptOf(rows, mergeGapBytes));
    Path whole = Files.write(temp.resolve("whole.parquet"), copy.source);
    String numbers = rows.toString().replace('{', '(').replace('}', ')');
    assertThat(
            Oracle.inOrder(
                "SELECT * EXCLUDE (__winnow_mark) FROM '" + excerpt + "' WHERE __winnow_mark"))
        .hasSize(rows.cardinality())
        .isEqualTo(
            Oracle.inOrder(
                "SELECT * FROM read_parquet('"
                    + whole
                    + "') WHERE file_row_number IN "
                    + numbers
                    + " ORDER BY file_row_number"));
    return copy;
  }

  private static BitSet rows(int... numbers) {
    var rows = new BitSet();
    IntStream.of(numbers).forEach(rows::set);
    return rows;
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void holdsExactlyTheMarkedRowsWhateverTheLayout(int seed) throws IOException {
    var random = new Random(seed);
    int count = 1 + random.nextInt(6000);
    BitSet marked =
        rows(random.ints(RandomFiles.pick(random, List.of(1, 2, 5, 60)), 0, count).toArray());
    marked.set(0, marked.get(0) || seed % 7 == 0);
    marked.set(count - 1, marked.get(count - 1) || seed % 5 == 0);
    var copy = new Copy(RandomFiles.paged(random, count, 0).write(count));
    copy.cutsPages = seed % 3 > 0;
    long mergeGapBytes = RandomFiles.pick(random, List.of(0L, 0L, 300L, 20_000L));
    try {
      assertExcerptHolds(copy, marked, mergeGapBytes);
    } catch (IllegalStateException refusal) {
      assertThat(copy.cutsPages).as("only a page that is cut too short is refused").isTrue();
      assertThat(refusal.getCause()).hasMessageContaining("Out of buffer");
    }
  }

  private static PagedFile wide() {
    var file = new PagedFile().optional("pad", Type.BYTE_ARRAY, 1, RandomFiles::padding);
    file.pageRows = () -> 500;
    return file;
  }

  @Test
  void anOffsetIndexLeadsStraightToThePageWithoutItsDictionary() throws IOException {
    PagedFile file = wide();
    file.offsetIndex = true;
    byte[] source = file.write(50_000);
    Copy copy = assertExcerptHolds(source, rows(41_000), 1000);
    assertThat(copy.held.size()).isLessThan(source.length / 100 * 3L / 2);
    assertThat(copy.rounds).isEqualTo(2);
  }

  @Test
  void withoutAnIndexAFewRoundsOfHeadersFindThePage() throws IOException {
    byte[] source = wide().write(50_000);
    Copy copy = assertExcerptHolds(source, rows(49_999), 1000);
    assertThat(copy.held.size()).isLessThan(source.length / 5);
    assertThat(copy.rounds).isLessThan(15);
  }

  @Test
  void anIndexThatContradictsThePagesIsNotTrusted() throws IOException {
    PagedFile file = wide();
    file.offsetIndex = true;
    file.editIndex = index -> index.page_locations.get(3).first_row_index += 7;
    assertExcerptHolds(file.write(5_000), rows(1_600), 0);
  }

  @Test
  void aDictionaryIsFetchedEvenIfTheEncodingCountsDenyIt() throws IOException {
    PagedFile file = wide();
    file.offsetIndex = true;
    file.editFooter =
        footer -> footer.row_groups.get(0).columns.get(0).meta_data.encoding_stats.get(0).count = 0;
    assertExcerptHolds(file.write(5_000), rows(3), 0);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void damagedFootersAndPageHeadersAreRefusedOrSurvived(int seed) {
    var random = new Random(seed);
    byte[] sound = RandomFiles.paged(random, 60, 0).write(60);
    int refused = 0;
    for (int trial = 0; trial < 60; trial++) {
      byte[] damaged = sound.clone();
      for (int hits = 1 + random.nextInt(4); hits > 0; hits--) {
        int at =
            random.nextBoolean()
                ? random.nextInt(damaged.length)
                : damaged.length - 1 - random.nextInt(300);
        Arrays.fill(
            damaged,
            at,
            Math.min(damaged.length, at + 1 + random.nextInt(3)),
            (byte)
                RandomFiles.pick(random, List.of(0, 0xFF, 0x7F, 0x19, random.nextInt()))
                    .intValue());
      }
      try {
        var copy = new Copy(damaged);
        copy.cutsPages = trial % 2 == 0;
        assertThat(copy.excerptOf(rows(1, 40), 0)).endsWith('P', 'A', 'R', '1');
      } catch (FileFailure failure) {
        refused++;
      }
    }
    assertThat(refused).isPositive();
  }

  @Test
  void aFooterOverTheLimitIsRefusedBeforeItIsFetched() {
    byte[] trailer =
        ByteBuffer.allocate(8)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt(200_000_000)
            .put(Footer.MAGIC)
            .array();
    var huge =
        new FetchedBytes() {
          @Override
          public Spans held() {
            return Spans.NONE;
          }

          @Override
          public byte[] read(Span span) {
            return trailer;
          }
        };
    assertThatThrownBy(() -> Footer.locate(huge, 1L << 33))
        .isInstanceOf(FileFailure.class)
        .hasMessageContaining("limit of 100 MB");
  }

  @Test
  void nestingOverTheLimitIsRefused() {
    PagedFile file = wide();
    file.editFooter =
        footer ->
            IntStream.range(0, 50_000)
                .forEach(level ->
                    footer.schema.add(
                        footer.schema.size() - 1,
                        new SchemaElement("g")
                            .setNum_children(1)
                            .setRepetition_type(FieldRepetitionType.REQUIRED)));
    assertThatThrownBy(new Copy(file.write(1))::footer)
        .isInstanceOf(FileFailure.class)
        .hasMessageContaining("nested deeper");
  }
}
