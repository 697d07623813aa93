package dev.winnow.source.dewey;

import dev.winnow.http.Http;
import dev.winnow.http.Link;
import dev.winnow.model.FileId;
import dev.winnow.source.SourceFile;
import dev.winnow.source.dewey.DeweyApi.Bounds;
import dev.winnow.source.dewey.DeweyApi.Entry;
import dev.winnow.source.dewey.DeweyApi.Reply;
import dev.winnow.support.FileFailure;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The newest link of every listed file. One listing call renews a whole page of them. */
final class DeweyLinks {
  /** The listing call that brought a link. Two calls are never the same issue. */
  private static final class Issue {
    final Bounds bounds;
    final int page;
    final Instant renewAt;

    Issue(Reply reply) {
      bounds = reply.bounds();
      page = reply.page();
      renewAt = reply.renewAt();
    }
  }

  private final DeweyApi api;
  private final Http http;
  private final Map<FileId, SignedLink> links = new ConcurrentHashMap<>();

  DeweyLinks(DeweyApi api, Http http) {
    this.api = api;
    this.http = http;
  }

  /** Takes in a page's links and returns its files. */
  List<SourceFile> accept(Reply reply) {
    var issue = new Issue(reply);
    return reply.entries().stream()
        .map(
            entry ->
                links
                    .computeIfAbsent(entry.id(), id -> new SignedLink(entry, issue))
                    .update(entry, issue))
        .toList();
  }

  /** Looks on the page where the file was, and then wherever it may have moved. */
  private synchronized void renew(SignedLink link, Issue stale) {
    if (link.issue != stale) {
      return;
    }
    accept(api.files(stale.bounds, stale.page));
    for (int page = 1, pages = 1; link.issue == stale; page++) {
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
    private volatile Issue issue;

    SignedLink(Entry entry, Issue issue) {
      this.url = entry.link();
      this.issue = issue;
      this.file = new SourceFile(entry.id(), entry.extension(), http.file(this, entry.id().size()));
    }

    SourceFile update(Entry entry, Issue newer) {
      url = entry.link();
      issue = newer;
      return file;
    }

    @Override
    public String url() {
      Issue current = issue;
      if (Instant.now().isAfter(current.renewAt)) {
        DeweyLinks.this.renew(this, current);
      }
      return url;
    }

    @Override
    public String lastUrl() {
      return url;
    }

    @Override
    public boolean renew(String refusedUrl) {
      Issue current = issue;
      if (url.equals(refusedUrl)) {
        DeweyLinks.this.renew(this, current);
      }
      return true;
    }
  }
}
