package dev.winnow.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.winnow.model.ByteSource;
import dev.winnow.model.FileId;
import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import dev.winnow.support.Digest;
import dev.winnow.support.FileFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Tells a file that is listed twice from two files that only look alike, by their last bytes. */
public final class Duplicates {
  /** Holds a Parquet file's statistics, a gzip file's checksum, and all of a small file. */
  private static final int COMPARED_BYTES = 64 * 1024;

  private Duplicates() {}

  /**
   * The id of each file. Files that are the same get the first one's, and others get ids that
   * differ.
   *
   * @param likeness equal for files that may be the same; no others are read
   */
  public static <T> List<FileId> idsOf(
      List<T> entries, Function<T, SourceFile> fileOf, Function<T, Object> likeness) {
    List<SourceFile> files = entries.stream().map(fileOf).toList();
    List<FileId> ids = new ArrayList<>(files.stream().map(SourceFile::id).toList());
    Map<Object, List<Integer>> alike =
        IntStream.range(0, files.size())
            .boxed()
            .collect(Collectors.groupingBy(i -> likeness.apply(entries.get(i))));
    for (List<Integer> group : alike.values()) {
      if (group.size() > 1) {
        Map<String, List<Integer>> same =
            group.stream().collect(Collectors.groupingBy(i -> digestOf(files.get(i))));
        same.forEach((digest, positions) -> {
          FileId first = files.get(positions.get(0)).id();
          FileId id = same.size() == 1 ? first : first.withVersion(first.version() + " #" + digest);
          positions.forEach(position -> ids.set(position, id));
        });
      }
    }
    return ids;
  }

  /** Of a file whose length is unknown, it takes the first bytes and the length. */
  private static String digestOf(SourceFile file) {
    ByteSource source = file.bytes().get();
    long size = source.size();
    long start = Math.max(0, size - COMPARED_BYTES);
    byte[] window = new byte[COMPARED_BYTES];
    ByteSource.Sink sink =
        (offset, bytes) -> {
          long from = Math.max(offset, start);
          long to = Math.min(offset + bytes.remaining(), start + window.length);
          if (from < to) {
            bytes.get(
                bytes.position() + (int) (from - offset),
                window,
                (int) (from - start),
                (int) (to - from));
          }
        };
    try {
      Spans read =
          size == 0
              ? Spans.NONE
              : source.read(List.of(new Span(start, Math.max(1, size))), 0, sink);
      return Digest.of((size < 0 ? read.size() : size) + new String(window, ISO_8859_1));
    } catch (FileFailure failure) {
      throw failure.in(file);
    }
  }
}
