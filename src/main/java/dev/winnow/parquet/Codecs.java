package dev.winnow.parquet;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.EnumSet;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.lz4.BlockLZ4CompressorInputStream;
import org.apache.commons.compress.compressors.snappy.SnappyCompressorInputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdCompressorInputStream;
import org.apache.parquet.format.CompressionCodec;

/**
 * Decompresses the little that Java needs to see: dictionaries, and the start of a list's pages.
 */
final class Codecs {
  private static final int SNAPPY_WINDOW = 1 << 16;

  private static final Set<CompressionCodec> KNOWN =
      EnumSet.of(
          CompressionCodec.UNCOMPRESSED,
          CompressionCodec.SNAPPY,
          CompressionCodec.GZIP,
          CompressionCodec.ZSTD,
          CompressionCodec.LZ4_RAW);

  private Codecs() {}

  static boolean knows(CompressionCodec codec) {
    return KNOWN.contains(codec);
  }

  /** The stored bytes may end early, as long as they hold what is read. */
  static InputStream open(CompressionCodec codec, byte[] stored) throws IOException {
    InputStream in = new ByteArrayInputStream(stored);
    return switch (codec) {
      case SNAPPY -> new SnappyCompressorInputStream(in, SNAPPY_WINDOW);
      case GZIP -> new GZIPInputStream(in);
      case ZSTD -> new ZstdCompressorInputStream(in);
      case LZ4_RAW -> new BlockLZ4CompressorInputStream(in);
      default -> in;
    };
  }
}
