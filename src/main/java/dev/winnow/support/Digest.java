package dev.winnow.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;

/** Short fingerprints of text. Journals store them, so they must never change. Not for security. */
public final class Digest {
  private Digest() {}

  public static long number(String text) {
    UUID digest = UUID.nameUUIDFromBytes(text.getBytes(UTF_8));
    return (digest.getMostSignificantBits() ^ digest.getLeastSignificantBits()) >>> 1;
  }

  public static String of(String text) {
    return Long.toHexString(number(text));
  }
}
