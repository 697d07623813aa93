package dev.winnow.source.url;

import dev.winnow.http.Http;
import dev.winnow.http.HttpStatusException;
import dev.winnow.http.Link;
import dev.winnow.http.Origin;
import dev.winnow.model.FileId;
import dev.winnow.model.Messages;
import dev.winnow.source.FixedCatalog;
import dev.winnow.source.Selection;
import dev.winnow.source.SourceFile;
import dev.winnow.support.Failures;
import dev.winnow.support.FileFailure;
import dev.winnow.support.PathNames;
import dev.winnow.support.SafeText;
import dev.winnow.support.Tasks;
import dev.winnow.support.Words;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;

/** A list of signed or plain URLs. */
final class UrlCatalog extends FixedCatalog {
  private static final int FIRST_PAGE_FILES = 500;

  private final List<String> urls;
  private final String root;
  private final Http http;
  private final Tasks tasks;
  private final Messages messages;
  private final String unknownVersion = FileId.newUnknownVersion();

  UrlCatalog(List<String> listed, Http http, Tasks tasks, Messages messages) {
    for (String url : listed) {
      if (Origin.of(url).isEmpty()) {
        throw Failures.request(
            "\"%s\" is not an http or https URL. List one URL a line."
                .formatted(SafeText.shorten(url.split("\\?", 2)[0], 80)));
      }
    }
    if (listed.isEmpty()) {
      throw Failures.request("the list of URLs is empty. List one URL a line.");
    }
    this.urls = listed.stream().map(url -> url.split("#", 2)[0]).distinct().toList();
    this.root = UrlNames.commonFolderOf(urls);
    this.http = http;
    this.tasks = tasks;
    this.messages = messages;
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
    return urls.size() <= FIRST_PAGE_FILES
        ? super.firstPage(selection)
        : new Page(
            filesAt(urls.subList(0, FIRST_PAGE_FILES), List.of()),
            urls.size(),
            OptionalLong.empty());
  }

  @Override
  protected List<SourceFile> files(List<FileId> held) {
    List<SourceFile> files = filesAt(urls, held);
    long unversioned =
        files.stream().filter(file -> file.id().version().equals(unknownVersion)).count();
    if (unversioned > 0) {
      messages.notice(
          "the server gives no ETag or date for "
              + Words.count(unversioned, "file")
              + ", so every run reads these again.");
    }
    return files;
  }

  /** A URL that fails is listed as a file that cannot be read, so that it stops no other. */
  private List<SourceFile> filesAt(List<String> some, List<FileId> held) {
    List<FileFailure> failures = Collections.synchronizedList(new ArrayList<>());
    List<UrlIdentity.Found> found = tasks.map(some, http.workers(), url -> stat(url, failures));
    List<SourceFile> files = UrlIdentity.recognize(UrlIdentity.distinct(found), held);
    Set<String> names = files.stream().map(file -> file.id().name()).collect(Collectors.toSet());
    // A held file that seems to be missing may be behind a URL that failed.
    if (failures.size() == some.size()
        || (!failures.isEmpty() && !held.stream().map(FileId::name).allMatch(names::contains))) {
      throw Failures.ofFiles(failures);
    }
    return files;
  }

  private UrlIdentity.Found stat(String url, List<FileFailure> failures) {
    String name = UrlNames.nameOf(url);
    try {
      Http.ObjectStat stat = http.stat(url);
      var id =
          new FileId(
              null,
              name,
              stat.size(),
              stat.version().isEmpty() && stat.size() != 0 ? unknownVersion : stat.version());
      var file =
          new SourceFile(
              id,
              SourceFile.extensionOf(UrlNames.pathOf(url)),
              http.file(Link.fixed(url), id.size()));
      return new UrlIdentity.Found(url, file, stat.hasEtag());
    } catch (IOException e) {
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
