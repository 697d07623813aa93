package dev.winnow.source.s3;

import dev.winnow.http.Http;
import dev.winnow.http.HttpStatusException;
import dev.winnow.model.FileId;
import dev.winnow.source.SourceFile;
import dev.winnow.source.SourceProvider;
import dev.winnow.source.s3.BucketAccess.Route;
import dev.winnow.source.s3.ListingPage.ListedObject;
import dev.winnow.support.Clock;
import dev.winnow.support.FileFailure;
import dev.winnow.support.GlobWalk;
import dev.winnow.support.GlobWalk.Contents;
import dev.winnow.support.GlobWalk.Request;
import dev.winnow.support.PathNames;
import dev.winnow.support.Tasks;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** A bucket's keys as folders and files. The folders of one level are listed side by side. */
final class BucketTree implements GlobWalk.Tree<Supplier<SourceFile>> {
  private static final int FOLDERS_AT_ONCE = 32;
  private static final int MAX_PAGES = 100_000;

  /** An HTTP client resolves these, and would ask for another key. */
  private static final Pattern DOTS = Pattern.compile("(?s)(.*/)?\\.\\.?(/.*)?");

  private final BucketAccess access;
  private final Http http;
  private final Tasks tasks;
  private final Clock clock;
  private final int foldersAtOnce;

  BucketTree(BucketAccess access, SourceProvider.Context context) {
    this.access = access;
    this.http = context.http().get();
    this.tasks = context.tasks();
    this.clock = context.clock();
    this.foldersAtOnce = Math.min(FOLDERS_AT_ONCE, http.maxConnections());
  }

  @Override
  public List<Contents<Supplier<SourceFile>>> list(List<Request> requests) {
    return tasks.map(requests, foldersAtOnce, this::list);
  }

  private Contents<Supplier<SourceFile>> list(Request request) {
    var contents = new Contents<Supplier<SourceFile>>(new TreeSet<>(), new HashMap<>());
    String prefix = request.path() + request.prefix();
    String query =
        "list-type=2&delimiter=%2F&encoding-type=url"
            + (prefix.isEmpty() ? "" : "&prefix=" + PathNames.inUrl(prefix));
    Set<String> tokens = new HashSet<>();
    try {
      for (String more = ""; ; ) {
        ListingPage page = page(query + more);
        add(page, request.path(), contents);
        if (page.next().isEmpty()) {
          return contents;
        } else if (!tokens.add(page.next().get()) || tokens.size() >= MAX_PAGES) {
          throw new IOException("it does not end");
        }
        more = "&continuation-token=" + PathNames.inUrl(page.next().get());
      }
    } catch (IOException e) {
      throw access.explain(e);
    }
  }

  /** A signature may expire while its request is retried, so a denial gets one fresh one. */
  private ListingPage page(String query) throws IOException {
    for (boolean signedAgain = false; ; ) {
      Route route = access.route();
      try {
        return http.get(
            access.urlOf(route, "", query), document -> ListingPage.parse(document.body()));
      } catch (HttpStatusException refusal) {
        if (!access.adapt(route, refusal)) {
          if (signedAgain || !BucketAccess.isDenial(refusal)) {
            throw refusal;
          }
          signedAgain = true;
        }
      }
    }
  }

  /** An empty object that is named like a folder only marks that folder. */
  private void add(ListingPage page, String path, Contents<Supplier<SourceFile>> contents)
      throws IOException {
    for (ListedObject object : page.objects()) {
      String name = nameIn(path, object.key());
      if (!name.isEmpty()
          && !(object.size() == 0 && (name.endsWith("_$folder$") || name.endsWith("/")))) {
        contents.files().put(name, new Listed(object));
      }
    }
    for (String prefix : page.folders()) {
      String name = nameIn(path, prefix).replaceFirst("/$", "");
      contents.folders().add(name);
      contents
          .files()
          .computeIfPresent(name, (same, file) -> ((Listed) file).object.size() == 0 ? null : file);
    }
  }

  private static String nameIn(String path, String key) throws IOException {
    int slash = key.indexOf('/', path.length());
    if (!key.startsWith(path) || (slash >= 0 && slash < key.length() - 1)) {
      throw new IOException("it has a key from outside the folder that was asked for");
    }
    return key.substring(path.length());
  }

  private final class Listed implements Supplier<SourceFile> {
    private final ListedObject object;

    Listed(ListedObject object) {
      this.object = object;
    }

    @Override
    public SourceFile get() {
      String etag = object.etag().replace("\"", "");
      var id = new FileId(null, object.key(), object.size(), etag);
      String extension = SourceFile.extensionOf(object.key());
      if (DOTS.matcher(object.key()).matches() || !etag.matches("[!-~]+")) {
        return new SourceFile(
            id,
            extension,
            () -> {
              throw FileFailure.damaged(
                  "no request can name it, since its key has a part that is only dots, or its ETag"
                      + " is not ASCII. Rename it, or leave it out with --exclude");
            });
      }
      return new SourceFile(
          id,
          extension,
          http.file(new ObjectLink(access, object.key(), '"' + etag + '"', clock), object.size()));
    }
  }
}
