package dev.winnow.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.UUID;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

/** Short fingerprints. Journals store them, so they must never change. Not for security. */
public final class Digest {
  private Digest() {}

  public static long number(String text) {
    UUID digest = UUID.nameUUIDFromBytes(text.getBytes(UTF_8));
    return (digest.getMostSignificantBits() ^ digest.getLeastSignificantBits()) >>> 1;
  }

  public static String of(String text) {
    return Long.toHexString(number(text));
  }

  /**
   * For long input. The processor has both checksums, while Java would begin an MD5 in its
   * interpreter.
   */
  public static String of(byte[] bytes) {
    return checksum(new CRC32C(), bytes) + checksum(new CRC32(), bytes);
  }

  /** As eight hexadecimal digits. */
  public static String checksum(Checksum fresh, byte[] bytes) {
    fresh.update(bytes);
    return HexFormat.of().toHexDigits((int) fresh.getValue());
  }
}
