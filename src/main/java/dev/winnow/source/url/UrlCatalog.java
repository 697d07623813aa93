package dev.winnow.source.url;

import dev.winnow.http.Http;
import dev.winnow.http.HttpStatusException;
import dev.winnow.http.Link;
import dev.winnow.http.Origin;
import dev.winnow.model.FileId;
import dev.winnow.source.PathCatalog;
import dev.winnow.source.Selection;
import dev.winnow.source.SourceFile;
import dev.winnow.source.SourceProvider;
import dev.winnow.source.hf.Hub;
import dev.winnow.support.Failure;
import dev.winnow.support.Failures;
import dev.winnow.support.FileFailure;
import dev.winnow.support.PathNames;
import dev.winnow.support.SafeText;
import dev.winnow.support.Words;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A list of signed or plain URLs. */
final class UrlCatalog extends PathCatalog {
  private static final int FIRST_PAGE_FILES = 500;

  private final List<String> urls;
  private final String root;
  private final Http http;
  private final @Nullable Hub hub;
  private final String unknownVersion = FileId.newUnknownVersion();

  UrlCatalog(List<String> listed, SourceProvider.Context context) {
    super(context);
    for (String url : listed) {
      if (Origin.of(url).isEmpty()) {
        throw Failures.request(
            "\"%s\" is not an http or https URL. List one URL a line."
                .formatted(SafeText.shorten(url.split("\\?", 2)[0], 80)));
      }
    }
    if (listed.isEmpty()) {
      throw nothingFound();
    }
    this.urls = listed.stream().map(url -> url.split("#", 2)[0]).distinct().toList();
    this.root = PathNames.commonFolderOf(urls.stream().map(UrlNames::pathOf).toList());
    this.http = context.http().get();
    this.hub =
        urls.stream().anyMatch(Hub::isFileLink) ? new Hub(http, context.environment()) : null;
  }

  @Override
  public String identity() {
    return "a list of URLs";
  }

  /**
   * A folder may hold a file under the name that an earlier link gave it, whose folders tell
   * nothing.
   */
  @Override
  public String pathOf(FileId file) {
    String path = file.name().replaceFirst("#\\p{XDigit}+$", "");
    return PathNames.unescape(
        path.substring(path.startsWith(root) ? root.length() : path.lastIndexOf('/') + 1));
  }

  @Override
  public boolean isHandPicked() {
    return true;
  }

  @Override
  public Page firstPage(Selection selection) {
    return urls.size() <= FIRST_PAGE_FILES || mayHaveKeys()
        ? super.firstPage(selection)
        : new Page(
            filesAt(urls.subList(0, FIRST_PAGE_FILES)).among(List.of()),
            urls.size(),
            OptionalLong.empty());
  }

  @Override
  protected String keyedPathOf(FileId file) {
    return UrlNames.keyedFoldersOf(file.name());
  }

  @Override
  protected boolean mayHaveKeys() {
    return urls.stream().anyMatch(url -> !UrlNames.keyedFoldersOf(url).isEmpty());
  }

  @Override
  protected Failure nothingFound() {
    return Failures.request("the list of URLs is empty. List one URL a line.");
  }

  @Override
  protected Found find(UnaryOperator<List<String>> keep) {
    Set<String> kept =
        Set.copyOf(keep.apply(urls.stream().map(UrlNames::keyedFoldersOf).distinct().toList()));
    Found found =
        filesAt(urls.stream().filter(url -> kept.contains(UrlNames.keyedFoldersOf(url))).toList());
    long unversioned =
        found.among(List.of()).stream()
            .filter(file -> file.id().version().equals(unknownVersion))
            .count();
    if (unversioned > 0) {
      context
          .messages()
          .notice(
              "the server gives no ETag or date for "
                  + Words.count(unversioned, "file")
                  + ", so every run reads these again.");
    }
    return found;
  }

  /** A URL that fails is listed as a file that cannot be read, so that it stops no other. */
  private Found filesAt(List<String> some) {
    List<FileFailure> failures = Collections.synchronizedList(new ArrayList<>());
    List<UrlIdentity.Found> found =
        UrlIdentity.distinct(context.tasks().map(some, http.workers(), url -> stat(url, failures)));
    return held -> {
      List<SourceFile> files = UrlIdentity.recognize(found, held);
      Set<String> names = files.stream().map(file -> file.id().name()).collect(Collectors.toSet());
      // A held file that seems to be missing may be behind a URL that failed.
      if (!failures.isEmpty()
          && (failures.size() == some.size()
              || !held.stream().map(FileId::name).allMatch(names::contains))) {
        throw Failures.ofFiles(failures);
      }
      return files;
    };
  }

  private UrlIdentity.Found stat(String url, List<FileFailure> failures) {
    String name = UrlNames.nameOf(url);
    try {
      Link link = hub != null && Hub.isFileLink(url) ? hub.linkTo(url) : Link.fixed(url);
      Http.ObjectStat stat = http.stat(link.url());
      var id =
          new FileId(
              null,
              name,
              stat.size(),
              stat.version().isEmpty() && stat.size() != 0 ? unknownVersion : stat.version());
      var file =
          new SourceFile(
              id, SourceFile.extensionOf(UrlNames.pathOf(url)), http.file(link, id.size()));
      return new UrlIdentity.Found(url, file, stat.hasEtag());
    } catch (IOException | FileFailure e) {
      boolean lasting = e instanceof HttpStatusException status && !status.isRetryable();
      var failure =
          new FileFailure(
              FileFailure.Kind.UNREACHABLE,
              e.getMessage()
                  + (lasting ? ". Check the URL; if it has expired, use a fresh one" : ""));
      failures.add(failure.in(name));
      var id = new FileId(null, name, FileId.UNKNOWN_SIZE, FileId.newUnknownVersion());
      return new UrlIdentity.Found(
          url,
          new SourceFile(
              id,
              "",
              () -> {
                throw failure;
              }),
          false);
    }
  }
}
