package dev.winnow.store.journal;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What it takes beyond the request's options to run it again. It holds no key and no link.
 *
 * @param dataset null, like {@code files}, for a list of URLs
 * @param tables the name of each side table's file in {@code inputs}
 * @param area the four sides of a box, the name of a file in {@code inputs}, or nothing
 * @param rejects the name that the user gave that file; it is only ever shown
 * @param keyReceipt for a dataset on loopback: an HMAC of its address under the key that was sent
 *     there
 */
public record Inputs(
    @JsonProperty("dataset") @Nullable String dataset,
    @JsonProperty("files") @Nullable String files,
    @JsonProperty("excludes") List<String> excludes,
    @JsonProperty("lists") List<SavedList> lists,
    @JsonProperty("tables") Map<String, String> tables,
    @JsonProperty("area") List<String> area,
    @JsonProperty("geometry") List<String> geometry,
    @JsonProperty("partitionBy") List<String> partitionBy,
    @JsonProperty("groupBy") List<String> groupBy,
    @JsonProperty("rejects") @Nullable String rejects,
    @JsonProperty("keyReceipt") @Nullable String keyReceipt) {
  public Inputs {
    excludes = List.copyOf(excludes);
    lists = List.copyOf(lists);
    tables = Collections.unmodifiableMap(new TreeMap<>(tables));
    area = List.copyOf(area);
    geometry = List.copyOf(geometry);
    partitionBy = List.copyOf(partitionBy);
    groupBy = List.copyOf(groupBy);
    tables.values().forEach(Inputs::requireName);
    if (area.size() == 4) {
      area.forEach(Double::valueOf);
    } else {
      area.forEach(Inputs::requireName);
    }
  }

  /** A journal may come from someone else, and must not name a file outside its folder. */
  static void requireName(String copy) {
    if (!copy.matches("\\p{XDigit}+\\.(parquet|geojson)")) {
      throw new IllegalArgumentException("a name that winnow would not have written");
    }
  }

  /** The names of its files in {@code inputs}. */
  public Set<String> copies() {
    return Stream.of(
            lists.stream().map(SavedList::copy),
            tables.values().stream(),
            area.size() == 1 ? area.stream() : Stream.<String>empty())
        .flatMap(names -> names)
        .collect(Collectors.toSet());
  }
}
