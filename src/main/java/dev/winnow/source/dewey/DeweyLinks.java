package dev.winnow.source.dewey;

import dev.winnow.http.Http;
import dev.winnow.http.HttpStatusException;
import dev.winnow.http.Link;
import dev.winnow.model.FileId;
import dev.winnow.model.FolderValues;
import dev.winnow.source.SourceFile;
import dev.winnow.source.dewey.DeweyApi.Bounds;
import dev.winnow.source.dewey.DeweyApi.Entry;
import dev.winnow.source.dewey.DeweyApi.Reply;
import dev.winnow.support.Clock;
import dev.winnow.support.FileFailure;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The newest link of every listed file. One listing call renews a whole page of them. */
final class DeweyLinks {
  /**
   * The listing call that brought a link. Compared by identity, to tell whether a link has been
   * renewed since.
   */
  private static final class LinkPage {
    final Bounds bounds;
    final int page;
    final Instant renewAt;

    LinkPage(Reply reply) {
      bounds = reply.bounds();
      page = reply.page();
      renewAt = reply.renewAt();
    }
  }

  private final DeweyApi api;
  private final Http http;
  private final Clock clock;
  private final Map<FileId, SignedLink> links = new ConcurrentHashMap<>();

  DeweyLinks(DeweyApi api, Http http, Clock clock) {
    this.clock = clock;
    this.api = api;
    this.http = http;
  }

  /** Takes in a page's links and returns its files. */
  List<SourceFile> accept(Reply reply) {
    var linkPage = new LinkPage(reply);
    return reply.entries().stream()
        .map(entry ->
            links
                .computeIfAbsent(entry.id(), id -> new SignedLink(entry, linkPage))
                .update(entry, linkPage))
        .toList();
  }

  /** Looks on the page where the file was, and then wherever it may have moved. */
  private synchronized void renew(SignedLink link, LinkPage stale) {
    if (link.linkPage != stale) {
      return;
    }
    accept(api.files(stale.bounds, stale.page));
    for (int page = 1, pages = 1; link.linkPage == stale; page++) {
      if (page > pages) {
        throw new FileFailure(FileFailure.Kind.CHANGED, "it is no longer listed");
      }
      Reply reply = api.files(stale.bounds, page);
      accept(reply);
      pages = reply.totalPages();
    }
  }

  private final class SignedLink implements Link {
    private final SourceFile file;
    private volatile String url;
    private volatile LinkPage linkPage;

    SignedLink(Entry entry, LinkPage linkPage) {
      FolderValues folders = FolderValues.in(entry.id().name());
      this.url = entry.link();
      this.linkPage = linkPage;
      this.file =
          new SourceFile(
              entry.id(),
              entry.extension(),
              http.file(this, entry.trustedSize()),
              folders.among(folders.columns(), Set.of()));
    }

    SourceFile update(Entry entry, LinkPage newer) {
      url = entry.link();
      linkPage = newer;
      return file;
    }

    @Override
    public String url() {
      LinkPage current = linkPage;
      if (clock.now().isAfter(current.renewAt)) {
        DeweyLinks.this.renew(this, current);
      }
      return url;
    }

    @Override
    public String lastUrl() {
      return url;
    }

    @Override
    public boolean renew(String refusedUrl, HttpStatusException refusal) {
      LinkPage current = linkPage;
      if (url.equals(refusedUrl)) {
        DeweyLinks.this.renew(this, current);
      }
      return true;
    }
  }
}
