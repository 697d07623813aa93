package dev.winnow.store.journal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.winnow.model.Column;
import dev.winnow.model.FileTypes;
import dev.winnow.model.Schema;
import dev.winnow.support.Digest;
import dev.winnow.support.Disk;
import dev.winnow.support.Failures;
import dev.winnow.support.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.exc.InvalidTypeIdException;
import tools.jackson.databind.exc.UnrecognizedPropertyException;
import tools.jackson.databind.node.ObjectNode;

/**
 * The write-ahead log: one entry a line, each after its checksum. An entry is durable before the
 * next is written, so only the last line can be torn, and then it never counted. Any thread may use
 * it.
 */
public final class Journal {
  private static final int FORMAT = 2;
  private static final String TITLE = "winnow journal ";
  private static final int CHECKSUM_LENGTH = 8;

  private final Path file;
  private int format = FORMAT;
  private StateBuilder builder = new StateBuilder();
  private @Nullable StoreState snapshot;

  /** Where the last whole entry ends. */
  private long length;

  private int lines;

  /** Reads the journal if there is one. Nothing is written until {@link #append}. */
  public Journal(Path file) {
    this(file, Integer.MAX_VALUE);
  }

  private Journal(Path file, int mostLines) {
    this.file = file;
    if (Files.exists(file)) {
      Disk.run(() -> read(mostLines));
    }
  }

  /** The request that the journal started with, without reading on; empty if there is none. */
  public static Map<String, String> firstRequestIn(Path file) {
    return new Journal(file, 1).state().request();
  }

  public static boolean isFormat1(Path file) {
    return new Journal(file, 0).format == 1;
  }

  public static StoreState replay(List<JournalEntry> entries) {
    var state = new StateBuilder();
    entries.forEach(state::apply);
    return state.build();
  }

  private void read(int mostLines) throws IOException {
    try (FileChannel channel = FileChannel.open(file);
        // One byte a character, so that lengths and checksums are those of the bytes.
        var reader =
            new BufferedReader(
                new InputStreamReader(Channels.newInputStream(channel), ISO_8859_1))) {
      long size = channel.size();
      String title = String.valueOf(reader.readLine());
      format = formatOf(title);
      length = title.length() + 1L;
      var format1 = new Format1();
      for (String line;
          lines < mostLines && length < size && (line = reader.readLine()) != null;
          lines++) {
        long end = length + line.length() + 1;
        byte[] json =
            line.substring(Math.min(line.length(), CHECKSUM_LENGTH + 1)).getBytes(ISO_8859_1);
        if (end > size || !line.startsWith(checksumOf(json) + " ")) {
          if (end >= size) {
            return;
          }
          throw damaged("line " + (lines + 2) + " fails its checksum");
        }
        apply(json, format1);
        length = end;
      }
    }
  }

  private int formatOf(String title) {
    if (!title.matches(TITLE + "[1-9]\\d{0,5}")) {
      throw damaged("it does not start as a journal does");
    }
    int stated = Integer.parseInt(title.substring(TITLE.length()));
    if (stated > FORMAT) {
      throw newer();
    }
    return stated;
  }

  private void apply(byte[] json, Format1 format1) {
    try {
      builder.apply(
          format == 1
              ? Json.MAPPER.treeToValue(
                  format1.upgrade((ObjectNode) Json.MAPPER.readTree(json)), JournalEntry.class)
              : Json.MAPPER.readValue(json, JournalEntry.class));
    } catch (UnrecognizedPropertyException | InvalidTypeIdException unknownFieldOrEntry) {
      throw newer();
    } catch (RuntimeException e) {
      throw damaged("line " + (lines + 2) + " is not a valid entry");
    }
  }

  private RuntimeException newer() {
    return Failures.folder(
        file + " was written by a newer winnow. Upgrade winnow to use this folder.");
  }

  private RuntimeException damaged(String how) {
    return Failures.data(
        "the journal %s is damaged: %s. Restore it from a backup, or pull into another folder."
            .formatted(file, how));
  }

  /** Has Jackson inspect the entries' classes now, and not when the first is waited for. */
  public static void preload() {
    for (Class<?> entry : JournalEntry.class.getPermittedSubclasses()) {
      Json.MAPPER.writerFor(entry);
    }
    List.of(
            IngestedFile.class,
            StagedFile.class,
            OutputFile.class,
            Provenance.class,
            FileTypes.class,
            Layout.PartitionColumn.class,
            Column.class)
        .forEach(Json.MAPPER::writerFor);
  }

  /** The first call after a change takes time in step with the number of files. */
  public synchronized StoreState state() {
    if (snapshot == null) {
      snapshot = builder.build();
    }
    return snapshot;
  }

  public synchronized int nextSource() {
    return builder.nextSource();
  }

  public synchronized StagedBytes stagedBytes() {
    return builder.stagedBytes();
  }

  /** The splits of the first unfinished reading that is of this kind; none if there is none. */
  public synchronized List<IngestedFile> unfinishedReading(Predicate<IngestedFile> isOfItsKind) {
    return builder
        .unfinishedReadings()
        .filter(splits -> isOfItsKind.test(splits.get(0)))
        .findFirst()
        .orElse(List.of());
  }

  /** Records the schema if it is new. */
  public synchronized int numberOf(Schema schema) {
    if (builder.numberOf(schema) < 0) {
      append(new JournalEntry.NewSchema(schema));
    }
    return builder.numberOf(schema);
  }

  /** Records the provenance if it is new. */
  public synchronized int numberOf(Provenance provenance) {
    if (builder.numberOf(provenance) < 0) {
      append(new JournalEntry.NewProvenances(List.of(provenance)));
    }
    return builder.numberOf(provenance);
  }

  /**
   * Writes over a torn line, be it an earlier run's or this one's on a full disk. A journal of
   * format 1 is first rewritten.
   */
  public synchronized void append(JournalEntry entry) {
    if (length == 0) {
      replaceWith(List.of(entry));
      return;
    } else if (format == 1) {
      // This leaves out a pending intent, after which the only entry is the one that ends it.
      replaceWith(builder.entries());
    }
    ByteBuffer line = lineOf(entry);
    Disk.run(() -> {
      try (FileChannel channel = FileChannel.open(file, WRITE)) {
        channel.truncate(length);
        Disk.writeFully(channel, line, length);
        channel.force(false);
      }
    });
    length += line.limit();
    lines++;
    builder.apply(entry);
    snapshot = null;
  }

  /** Drops the history once it is most of the file, so that a daily update does not grow it. */
  public synchronized void shorten() {
    List<JournalEntry> entries = builder.entries();
    if (lines > 2 * entries.size() + 100) {
      replaceWith(entries);
    }
  }

  /** Atomically. */
  public synchronized void replaceWith(List<JournalEntry> entries) {
    Path next = file.resolveSibling(file.getFileName() + ".new");
    Disk.run(() -> {
      try (FileChannel channel = FileChannel.open(next, CREATE, TRUNCATE_EXISTING, WRITE)) {
        Disk.writeFully(channel, ByteBuffer.wrap((TITLE + FORMAT + "\n").getBytes(US_ASCII)), 0);
        for (JournalEntry entry : entries) {
          Disk.writeFully(channel, lineOf(entry), channel.size());
        }
        channel.force(false);
      }
    });
    Disk.move(next, file);
    format = FORMAT;
    length = Disk.size(file);
    lines = entries.size();
    builder = new StateBuilder();
    entries.forEach(builder::apply);
    snapshot = null;
    Disk.syncFolder(Disk.parent(file));
  }

  private static ByteBuffer lineOf(JournalEntry entry) {
    byte[] json = Json.MAPPER.writeValueAsBytes(entry);
    ByteBuffer line = ByteBuffer.allocate(CHECKSUM_LENGTH + json.length + 2);
    return line.put((checksumOf(json) + " ").getBytes(US_ASCII)).put(json).put((byte) '\n').flip();
  }

  private static String checksumOf(byte[] json) {
    return Digest.checksum(new CRC32C(), json);
  }
}
