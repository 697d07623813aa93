package dev.winnow.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.winnow.model.DataFiles;
import dev.winnow.support.Disk;
import dev.winnow.support.FileFailure;
import dev.winnow.support.Words;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdUtils;
import org.apache.commons.io.IOUtils;

/**
 * Unpacks gzip, Zstandard, bzip2 and a zip of one file, with every checksum checked. DuckDB checks
 * none.
 */
public final class Unpacker {
  /** As many first bytes as {@link #isPacked} looks at. */
  public static final int SIGNATURE_BYTES = 4;

  private static final int BUFFER_BYTES = 1 << 17;

  private Unpacker() {}

  public static boolean isPacked(byte[] start) {
    return isZip(start)
        || GzipCompressorInputStream.matches(start, start.length)
        || BZip2CompressorInputStream.matches(start, start.length)
        || ZstdUtils.matches(start, start.length);
  }

  private static boolean isZip(byte[] start) {
    return new String(start, ISO_8859_1).startsWith("PK\3\4");
  }

  static boolean isWorkbook(Path file) {
    if (!isZip(Disk.head(file, SIGNATURE_BYTES))) {
      return false;
    }
    try (ZipFile zip = ZipFile.builder().setPath(file).get()) {
      return zip.getEntry("xl/workbook.xml") != null;
    } catch (IOException e) {
      throw damaged(e);
    }
  }

  static void unpack(Path from, Path to) throws IOException {
    try (FileChannel out =
            FileChannel.open(to, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        InputStream packed = new BufferedInputStream(Files.newInputStream(from), BUFFER_BYTES)) {
      // A failure to write is unchecked, so every checked one is the packed file's.
      Consumer<ByteBuffer> sink = bytes -> Disk.writeFully(out, bytes, Disk.get(out::size));
      try {
        if (isZip(Disk.head(from, SIGNATURE_BYTES))) {
          unzip(from, sink);
        } else {
          copy(decompressed(packed), sink);
        }
      } catch (IOException e) {
        throw damaged(e);
      }
    }
  }

  private static InputStream decompressed(InputStream packed) throws IOException {
    return new CompressorStreamFactory(true).createCompressorInputStream(packed);
  }

  private static void unzip(Path archive, Consumer<ByteBuffer> sink) throws IOException {
    try (ZipFile zip = ZipFile.builder().setPath(archive).get()) {
      List<ZipArchiveEntry> files =
          DataFiles.of(
                  Collections.list(zip.getEntries()).stream()
                      .filter(entry -> !entry.isDirectory())
                      .toList(),
                  ZipArchiveEntry::getName)
              .data();
      if (files.size() != 1) {
        throw FileFailure.damaged(
            "it is a zip of %s, and winnow reads only a zip of one. Unpack it, and use --files"
                .formatted(Words.count(files.size(), "file")));
      }
      var crc = new CRC32();
      copy(new CheckedInputStream(zip.getInputStream(files.get(0)), crc), sink);
      if (crc.getValue() != files.get(0).getCrc()) {
        throw new IOException("a wrong checksum");
      }
    }
  }

  private static void copy(InputStream unpacked, Consumer<ByteBuffer> sink) throws IOException {
    try (unpacked) {
      byte[] buffer = new byte[BUFFER_BYTES];
      for (int count; (count = unpacked.readNBytes(buffer, 0, buffer.length)) > 0; ) {
        sink.accept(ByteBuffer.wrap(buffer, 0, count));
      }
    }
  }

  /** What a file's first bytes unpack to, up to a length. */
  static byte[] unpackStart(byte[] start, int most) {
    var text = new ByteArrayOutputStream();
    try (InputStream in = decompressed(new ByteArrayInputStream(start))) {
      IOUtils.copyLarge(in, text, 0, most);
    } catch (IOException cutShort) {
      // As expected: what came before the cut has been unpacked.
    }
    return text.toByteArray();
  }

  private static FileFailure damaged(IOException e) {
    return FileFailure.damaged(
        "its compressed data is cut short or damaged"
            + (e.getMessage() == null ? "" : " (" + e.getMessage() + ")"));
  }
}
