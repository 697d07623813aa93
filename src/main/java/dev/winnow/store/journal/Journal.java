package dev.winnow.store.journal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.winnow.model.Column;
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
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * The write-ahead log: one entry a line, each after its checksum. An entry is durable before the
 * next is written, so only the last line can be torn, and then it never counted.
 */
public final class Journal {
  private static final int FORMAT = 1;
  private static final String TITLE = "winnow journal ";
  private static final int CHECKSUM_LENGTH = 8;

  private final Path file;
  private StoreState state = new StoreState();

  /** Where the last whole entry ends. */
  private long length;

  private int lines;

  /** Reads the journal if there is one. Nothing is written until {@link #append}. */
  public Journal(Path file) {
    this.file = file;
    if (Files.exists(file)) {
      Disk.run(this::read);
    }
  }

  private void read() throws IOException {
    try (FileChannel channel = FileChannel.open(file);
        // One byte a character, so that lengths and checksums are those of the bytes.
        var reader =
            new BufferedReader(
                new InputStreamReader(Channels.newInputStream(channel), ISO_8859_1))) {
      long size = channel.size();
      String title = String.valueOf(reader.readLine());
      requireKnownFormat(title);
      length = title.length() + 1L;
      for (String line; length < size && (line = reader.readLine()) != null; lines++) {
        long end = length + line.length() + 1;
        byte[] json =
            line.substring(Math.min(line.length(), CHECKSUM_LENGTH + 1)).getBytes(ISO_8859_1);
        if (end > size || !line.startsWith(checksumOf(json) + " ")) {
          if (end >= size) {
            return;
          }
          throw damaged("line " + (lines + 2) + " fails its checksum");
        }
        apply(json);
        length = end;
      }
    }
  }

  private void requireKnownFormat(String title) {
    if (!title.matches(TITLE + "\\d{1,6}")) {
      throw damaged("it does not start as a journal does");
    } else if (Integer.parseInt(title.substring(TITLE.length())) != FORMAT) {
      throw Failures.folder(
          file + " was written by a newer winnow. Upgrade winnow to use this folder.");
    }
  }

  private void apply(byte[] json) {
    try {
      state.apply(Json.MAPPER.readValue(json, JournalEntry.class));
    } catch (IOException | RuntimeException e) {
      throw damaged("line " + (lines + 2) + " is not a valid entry");
    }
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
    List.of(IngestedFile.class, OutputFile.class, Layout.PartitionColumn.class, Column.class)
        .forEach(Json.MAPPER::writerFor);
  }

  public StoreState state() {
    return state;
  }

  /** Writes over a torn line, be it an earlier run's or this one's on a full disk. */
  public void append(JournalEntry entry) {
    if (length == 0) {
      replaceWith(List.of(entry));
      return;
    }
    ByteBuffer line = lineOf(entry);
    Disk.run(
        () -> {
          try (FileChannel channel = FileChannel.open(file, WRITE)) {
            channel.truncate(length);
            Disk.writeFully(channel, line, length);
            channel.force(false);
          }
        });
    length += line.limit();
    lines++;
    state.apply(entry);
  }

  /** Drops the history once it is most of the file, so that a daily update does not grow it. */
  public void shorten() {
    List<JournalEntry> entries = state.entries();
    if (lines > 2 * entries.size() + 100) {
      replaceWith(entries);
    }
  }

  /** Atomically. */
  public void replaceWith(List<JournalEntry> entries) {
    Path next = file.resolveSibling(file.getFileName() + ".new");
    Disk.run(
        () -> {
          try (FileChannel channel = FileChannel.open(next, CREATE, TRUNCATE_EXISTING, WRITE)) {
            Disk.writeFully(
                channel, ByteBuffer.wrap((TITLE + FORMAT + "\n").getBytes(US_ASCII)), 0);
            for (JournalEntry entry : entries) {
              Disk.writeFully(channel, lineOf(entry), channel.size());
            }
            channel.force(false);
          }
        });
    Disk.move(next, file);
    length = Disk.size(file);
    lines = entries.size();
    state = new StoreState();
    entries.forEach(state::apply);
    Disk.syncFolder(Disk.parent(file));
  }

  private static ByteBuffer lineOf(JournalEntry entry) {
    byte[] json = Disk.get(() -> Json.MAPPER.writeValueAsBytes(entry));
    ByteBuffer line = ByteBuffer.allocate(CHECKSUM_LENGTH + json.length + 2);
    return line.put((checksumOf(json) + " ").getBytes(US_ASCII)).put(json).put((byte) '\n').flip();
  }

  private static String checksumOf(byte[] json) {
    var crc = new CRC32C();
    crc.update(json);
    return HexFormat.of().toHexDigits((int) crc.getValue());
  }
}
