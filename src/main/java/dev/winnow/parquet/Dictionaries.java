package dev.winnow.parquet;

import dev.winnow.model.Condition;
import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.SchemaElement;

/** Rules out a chunk whose dictionary has all its values, and none that is asked for. */
final class Dictionaries implements Evidence {
  /** Writers give a dictionary up at about a quarter of this. */
  private static final int MAX_BYTES = 4 << 20;

  /** A dictionary that is a larger share of its chunk leaves too little to save. */
  private static final int CHUNK_OVER_DICTIONARY = 4;

  @Override
  public boolean bearsOn(Chunk chunk, Condition.Test test) {
    return test instanceof Condition.Within within
        && (within.low() != null || within.high() != null)
        && Codecs.knows(chunk.column().codec)
        && chunk
            .completeDictionary()
            .filter(page ->
                page.length()
                    <= Math.min(MAX_BYTES, chunk.bytes().length() / CHUNK_OVER_DICTIONARY))
            .isPresent();
  }

  @Override
  public List<Span> bytesFor(Chunk chunk, Condition.Test test, FetchedBytes file) {
    return List.of(chunk.completeDictionary().orElseThrow());
  }

  @Override
  public Function<Condition.Test, Spans> read(Chunk chunk, FetchedBytes file) {
    SchemaElement type = chunk.leaf().type();
    Optional<List<byte[]>> sorted =
        valuesOf(chunk, file).map(values -> Bounds.sorted(type, values));
    return test ->
        sorted
                .filter(values -> !Bounds.anyLiesIn(type, values, (Condition.Within) test))
                .isPresent()
            ? Spans.NONE
            : chunk.allRows();
  }

  /** Empty if the page is damaged, which DuckDB will report. */
  private static Optional<List<byte[]>> valuesOf(Chunk chunk, FetchedBytes file) {
    Span span = chunk.completeDictionary().orElseThrow();
    byte[] page = file.read(span);
    var header = new PageHeader();
    OptionalInt headerLength = Thrift.read(page, header);
    if (headerLength.isEmpty()
        || !header.isSetDictionary_page_header()
        || header.compressed_page_size != page.length - headerLength.getAsInt()
        || header.uncompressed_page_size > MAX_BYTES
        || !PageChecksums.damagedIn(List.of(span), file).isEmpty()) {
      return Optional.empty();
    }
    byte[] body = Arrays.copyOfRange(page, headerLength.getAsInt(), page.length);
    try (InputStream plain = Codecs.open(chunk.column().codec, body)) {
      List<byte[]> values =
          LeafTypes.plainValues(
              chunk.leaf().type(), plain.readNBytes(header.uncompressed_page_size));
      return Optional.of(values)
          .filter(all -> all.size() == header.dictionary_page_header.num_values);
    } catch (IOException | RuntimeException damaged) {
      return Optional.empty();
    }
  }
}
