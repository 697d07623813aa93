package dev.winnow.source.hf;

import dev.winnow.http.Http;
import dev.winnow.http.HttpStatusException;
import dev.winnow.http.Quota;
import dev.winnow.model.FileId;
import dev.winnow.source.SourceFile;
import dev.winnow.source.SourceProvider;
import dev.winnow.support.Failure;
import dev.winnow.support.Failures;
import dev.winnow.support.PathNames;
import dev.winnow.support.Tasks;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** One commit of a dataset, through the Hub's API. */
final class HubRepository {
  private static final int MAX_PAGES = 100_000;

  /** A file or, without a version, a folder. */
  record Entry(String path, long size, @Nullable String version) {}

  private record Page(JsonNode entries, Optional<String> next) {}

  private final Http http;
  private final Hub hub;
  private final HubAddress address;
  private final Quota calls;
  private final Future<String> commit;

  /** Pins the revision, so that every request of the run is for one commit. */
  HubRepository(HubAddress address, SourceProvider.Context context) {
    this.http = context.http().get();
    this.hub = new Hub(http, context.environment());
    this.address = address;
    this.calls = http.newQuota();
    this.commit = context.tasks().call(this::pin);
  }

  private String pin() {
    try {
      return http.get(
          hub.apiOf(address.repository())
              + "/revision/"
              + PathNames.inUrl(address.revision())
              + "?expand=sha",
          calls,
          document -> {
            String sha = document.jsonObject().path("sha").asString("");
            if (!sha.matches("\\p{XDigit}{40,64}")) {
              throw new IOException("the reply names no commit");
            }
            return sha;
          });
    } catch (IOException e) {
      throw explain(e);
    }
  }

  String commit() {
    return Tasks.await(commit);
  }

  /** What is in a folder, or all that is below it. A folder that does not exist is empty. */
  List<Entry> list(String folder, boolean recursive) {
    String path =
        folder.isEmpty() ? "" : "/" + PathNames.inUrl(folder.substring(0, folder.length() - 1));
    Optional<String> next =
        Optional.of(
            "%s/tree/%s%s?recursive=%s"
                .formatted(hub.apiOf(address.repository()), commit(), path, recursive));
    Set<String> asked = new HashSet<>();
    List<Entry> entries = new ArrayList<>();
    try {
      while (next.isPresent()) {
        if (!asked.add(next.get()) || asked.size() > MAX_PAGES) {
          throw new IOException("its listing does not end");
        }
        Page page =
            http.get(
                next.get(), calls, document -> new Page(document.jsonArray(), document.nextPage()));
        for (JsonNode entry : page.entries()) {
          entries.add(entryOf(entry, folder));
        }
        next = page.next();
      }
    } catch (IOException e) {
      if (asked.size() > 1
          || !(e instanceof HttpStatusException status
              && status.header("X-Error-Code").equals("EntryNotFound"))) {
        throw explain(e);
      }
    }
    // Asked for a file as if it were a folder, the Hub may answer with that file.
    return entries.stream().filter(entry -> entry.path().startsWith(folder)).toList();
  }

  private static Entry entryOf(JsonNode entry, String folder) throws IOException {
    String path = entry.path("path").asString("");
    String version = entry.path("lfs").path("oid").asString(entry.path("oid").asString(""));
    boolean isFolder = entry.path("type").asString("").equals("directory");
    if (!(path + "/").startsWith(folder)
        || (!isFolder && (version.isEmpty() || entry.path("size").asLong(-1) < 0))) {
      throw new IOException("it lists a file outside the folder, or without its size or id");
    }
    return new Entry(path, entry.path("size").asLong(0), isFolder ? null : version);
  }

  SourceFile fileOf(Entry entry) {
    return new SourceFile(
        new FileId(null, entry.path(), entry.size(), Objects.requireNonNull(entry.version())),
        SourceFile.extensionOf(entry.path()),
        http.file(hub.linkTo(address.repository(), commit(), entry.path()), entry.size()));
  }

  private Failure explain(IOException failure) {
    if (failure instanceof HttpStatusException refusal && refusal.status() == 404) {
      return Failures.request(
          refusal.header("X-Error-Code").equals("RevisionNotFound")
              ? "%s has no revision \"%s\". Name one of its branches, tags or commits, or leave out the @."
                  .formatted(address.repository(), address.revision())
              : "the Hub knows no dataset %s: %s. Check its name."
                  .formatted(address.repository(), refusal.getMessage()));
    }
    return hub.refusalOfAccess(failure, address.repository())
        .orElseGet(() ->
            Failures.incomplete(
                "the Hub at %s failed: %s. Run the same command again later."
                    .formatted(hub.origin(), failure.getMessage())));
  }
}
