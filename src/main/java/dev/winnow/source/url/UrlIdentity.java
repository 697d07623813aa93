package dev.winnow.source.url;

import dev.winnow.model.FileId;
import dev.winnow.source.Duplicates;
import dev.winnow.source.SourceFile;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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
    List<Found> open =
        listed.stream()
            .filter(
                found -> !heldNames.contains(found.id().name()) && UrlNames.hasQuery(found.url()))
            .toList();
    List<FileId> unlisted = held.stream().filter(file -> !taken.contains(file.name())).toList();

    Map<Found, String> names = new HashMap<>();
    matchByContent(
        open,
        unlisted,
        held,
        (found, name) -> {
          names.put(found, name);
          taken.add(name);
        });
    // A revised file is known by its path without the random part, or by its name in format 1.
    Map<String, List<FileId>> heldByStableName =
        held.stream()
            .collect(Collectors.groupingBy(file -> UrlNames.withoutRandomPart(file.name())));
    for (Function<String, String> nameOf :
        List.<Function<String, String>>of(UrlNames::nameOf, UrlNames::format1NameOf)) {
      listed.stream()
          .collect(
              Collectors.groupingBy(found -> UrlNames.withoutRandomPart(nameOf.apply(found.url()))))
          .forEach((stableName, same) -> {
            List<FileId> earlier = heldByStableName.getOrDefault(stableName, List.of());
            Found found = same.get(0);
            boolean isOpen =
                UrlNames.hasQuery(found.url())
                    && !heldNames.contains(found.id().name())
                    && !names.containsKey(found);
            if (same.size() == 1
                && earlier.size() == 1
                && isOpen
                && UrlNames.hasStem(stableName)
                && taken.add(earlier.get(0).name())) {
              names.put(found, earlier.get(0).name());
            }
          });
    }
    return listed.stream()
        .map(found ->
            found
                .file()
                .knownAs(
                    new FileId(
                        null,
                        names.getOrDefault(found, found.id().name()),
                        found.id().size(),
                        found.id().version())))
        .toList();
  }

  /**
   * By size and ETag. Two folders may hold equal files, so a file has changed its folder only if
   * all the others of that folder have too.
   */
  private static void matchByContent(
      List<Found> open, List<FileId> unlisted, List<FileId> held, BiConsumer<Found, String> match) {
    Set<List<Object>> offered =
        open.stream()
            .filter(Found::hasEtag)
            .map(found -> contentOf(found.id()))
            .collect(Collectors.toSet());
    Set<FileId> movable =
        unlisted.stream()
            .filter(file -> offered.contains(contentOf(file)))
            .collect(Collectors.toSet());
    Set<String> stayingFolders =
        held.stream()
            .filter(file -> !movable.contains(file))
            .map(file -> UrlNames.stableFolderOf(file.name()))
            .collect(Collectors.toSet());
    Map<List<Object>, Deque<FileId>> candidates = new HashMap<>();
    for (FileId file : unlisted) {
      String folder = UrlNames.stableFolderOf(file.name());
      candidates
          .computeIfAbsent(
              List.of(contentOf(file), stayingFolders.contains(folder) ? folder : ""),
              both -> new ArrayDeque<>())
          .add(file);
    }
    for (Found found : open.stream().filter(Found::hasEtag).toList()) {
      Stream.of(UrlNames.stableFolderOf(found.id().name()), "")
          .map(folder -> candidates.get(List.of(contentOf(found.id()), folder)))
          .filter(same -> same != null && !same.isEmpty())
          .findFirst()
          .ifPresent(same -> match.accept(found, same.remove().name()));
    }
  }

  /** Equal bytes give other rows in a folder of another key. */
  private static List<Object> contentOf(FileId id) {
    return List.of(id.size(), id.version(), UrlNames.keyedFoldersOf(id.name()));
  }
}
