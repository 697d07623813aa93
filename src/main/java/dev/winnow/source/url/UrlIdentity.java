package dev.winnow.source.url;

import dev.winnow.model.FileId;
import dev.winnow.source.Duplicates;
import dev.winnow.source.SourceFile;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Decides which URLs are one file, within a list and from one list to the next. */
final class UrlIdentity {
  /** A URL's file, and whether the version in its id is an ETag. */
  record Found(String url, SourceFile file, boolean hasEtag) {
    FileId id() {
      return file.id();
    }

    @Override
    public String toString() {
      return file.toString();
    }
  }

  private UrlIdentity() {}

  /**
   * Each file once. Two URLs are one file if their bytes end alike, and the server gives them one
   * ETag at one path, or they differ only in a known signature.
   */
  static List<Found> distinct(List<Found> listed) {
    List<FileId> ids =
        Duplicates.idsOf(
            listed,
            Found::file,
            found ->
                List.of(
                    found.hasEtag() ? UrlNames.stablePathOf(found.url()) : found.id().name(),
                    contentOf(found.id())));
    Map<FileId, Found> byId = new LinkedHashMap<>();
    for (int i = 0; i < ids.size(); i++) {
      Found found = listed.get(i);
      byId.put(
          ids.get(i), new Found(found.url(), found.file().knownAs(ids.get(i)), found.hasEtag()));
    }
    return List.copyOf(byId.values());
  }

  /**
   * Gives a signed URL the name under which a folder holds its file, if that name is no longer in
   * the list. The path of a plain URL is its name for good.
   */
  static List<SourceFile> recognize(List<Found> listed, List<FileId> held) {
    Set<String> heldNames = held.stream().map(FileId::name).collect(Collectors.toSet());
    Set<String> taken =
        listed.stream()
            .map(found -> found.id().name())
            .collect(Collectors.toCollection(HashSet::new));
    Map<List<Object>, List<FileId>> byContent =
        held.stream().collect(Collectors.groupingBy(UrlIdentity::contentOf));
    Map<String, Long> format1Names =
        listed.stream()
            .collect(
                Collectors.groupingBy(
                    found -> UrlNames.format1NameOf(found.url()), Collectors.counting()));

    List<SourceFile> files = new ArrayList<>();
    for (Found found : listed) {
      FileId id = found.id();
      List<String> candidates = new ArrayList<>();
      if (!heldNames.contains(id.name()) && UrlNames.hasQuery(found.url())) {
        if (found.hasEtag()) {
          byContent
              .getOrDefault(contentOf(id), List.of())
              .forEach(same -> candidates.add(same.name()));
        }
        String format1Name = UrlNames.format1NameOf(found.url());
        if (heldNames.contains(format1Name) && format1Names.getOrDefault(format1Name, 0L) == 1) {
          candidates.add(format1Name);
        }
      }
      String name = candidates.stream().filter(taken::add).findFirst().orElse(id.name());
      files.add(found.file().knownAs(new FileId(null, name, id.size(), id.version())));
    }
    return files;
  }

  private static List<Object> contentOf(FileId id) {
    return List.of(id.size(), id.version());
  }
}
