package dev.winnow.model;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.winnow.support.Digest;
import dev.winnow.support.Disk;
import java.util.Comparator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What identifies a source file from one listing to the next.
 *
 * @param key its partition key
 * @param size its length, or {@link #UNKNOWN_SIZE}
 * @param version anything that changes with its content, such as its modification time
 */
public record FileId(
    @JsonProperty("key") @Nullable String key,
    @JsonProperty("name") String name,
    @JsonProperty("size") long size,
    @JsonProperty("version") String version) {
  public static final long UNKNOWN_SIZE = -1;
  private static final String UNKNOWN_VERSION = "unknown:";

  public static final Comparator<FileId> ORDER =
      Comparator.comparing(FileId::partitionKeyOrEmpty).thenComparing(FileId::name);

  public FileId {
    key = key == null ? null : key.intern();
    Objects.requireNonNull(name);
    Objects.requireNonNull(version);
  }

  String partitionKeyOrEmpty() {
    return key == null ? "" : key;
  }

  /** The same file, in another version. */
  public FileId withVersion(String other) {
    return new FileId(key, name, size, other);
  }

  public FileId withKey(@Nullable String other) {
    return Objects.equals(key, other) ? this : new FileId(other, name, size, version);
  }

  /** For a file whose changes cannot be seen: no earlier run has read this version. */
  public static String newUnknownVersion() {
    return UNKNOWN_VERSION + Disk.uniqueName();
  }

  public boolean hasVersion() {
    return !version.startsWith(UNKNOWN_VERSION);
  }

  /** Differs from version to version. */
  public String fingerprint() {
    return Digest.of(this + "\n" + size + "\n" + version);
  }

  /** The same in every version of the file. Shards are assigned by it, so it must never change. */
  @Override
  public String toString() {
    return key == null ? name : key + "/" + name;
  }
}
