package dev.winnow.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Objects;

/**
 * A column's name, and its type.
 *
 * @param inFolders whether a source has it in the names of its folders, and not in its files
 */
public record Column(
    @JsonProperty("name") String name,
    @JsonProperty("type") SqlType type,
    @JsonProperty("in_folders") @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean inFolders) {
  public Column(String name, SqlType type) {
    this(name, type, false);
  }

  public Column {
    Objects.requireNonNull(name);
    Objects.requireNonNull(type);
  }

  /** What two spellings of one name share. DuckDB ignores the case of ASCII letters only. */
  public static String fold(String name) {
    char[] letters = name.toCharArray();
    for (int i = 0; i < letters.length; i++) {
      letters[i] = letters[i] < 128 ? Character.toLowerCase(letters[i]) : letters[i];
    }
    return new String(letters);
  }

  public Column withType(SqlType other) {
    return new Column(name, other, inFolders);
  }
}
