package dev.winnow.source.dewey;

import dev.winnow.http.Document;
import dev.winnow.http.Http;
import dev.winnow.http.HttpStatusException;
import dev.winnow.http.Link;
import dev.winnow.model.Description;
import dev.winnow.model.FileId;
import dev.winnow.model.Partitioning;
import dev.winnow.model.Partitioning.Kind;
import dev.winnow.source.Duplicates;
import dev.winnow.source.SourceFile;
import dev.winnow.support.Clock;
import dev.winnow.support.Failure;
import dev.winnow.support.Failures;
import dev.winnow.support.Json;
import dev.winnow.support.PathNames;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The three endpoints of the Dewey API, as values. */
final class DeweyApi {
  /** The inclusive key bounds of a listing; null leaves a side open. */
  record Bounds(@Nullable String after, @Nullable String before) {}

  record Entry(FileId id, String extension, String link) {
    /** A file that is listed as empty may well have rows. */
    long trustedSize() {
      return id.size() == 0 ? FileId.UNKNOWN_SIZE : id.size();
    }

    @Override
    public String toString() {
      return id.toString();
    }
  }

  /**
   * One page of a listing.
   *
   * @param totalSize negative if the service does not say
   * @param renewAt when its links are about to expire
   */
  record Reply(
      Bounds bounds,
      int page,
      List<Entry> entries,
      int totalPages,
      long totalFiles,
      long totalSize,
      Instant renewAt) {
    boolean hasSameTotalsAs(Reply other) {
      return totalFiles == other.totalFiles && totalSize == other.totalSize;
    }
  }

  private static final int MAX_PAGES = 100_000;

  private final Http http;
  private final Clock clock;
  private final DatasetAddress address;

  DeweyApi(Http http, DatasetAddress address, @Nullable String apiKey, Clock clock) {
    String key = apiKey == null ? "" : apiKey.strip();
    if (key.isEmpty()) {
      throw Failures.access(
          "no API key. Set DEWEY_API_KEY to the key of your Dewey account, or try --dataset demo.");
    } else if (!key.matches("[!-~]+")) {
      throw Failures.access("the API key holds a space or a special character. Copy it again.");
    }
    http.authorize(address.origin(), "X-API-Key", "", key);
    this.clock = clock;
    this.http = http;
    this.address = address;
  }

  Partitioning metadata() {
    JsonNode json = get("/metadata");
    String type = Json.text(json, "partition_type");
    String first = Json.text(json, "min_partition_key");
    String last = Json.text(json, "max_partition_key");
    String aggregation = Json.text(json, "partition_aggregation");
    String column = Json.text(json, "partition_column");
    if (type == null && (column == null || aggregation == null)) {
      return Partitioning.NONE;
    }
    Kind kind =
        type == null || type.equalsIgnoreCase("DATE")
            ? Partitioning.dateKind(
                aggregation, first, last, json.path("total_partitions").asLong(0))
            : Kind.CATEGORY;
    return new Partitioning(kind, column, first, last);
  }

  Description describe() {
    try {
      return descriptionOf(http.optionalJson(address.url() + "/describe"));
    } catch (IOException e) {
      throw explain(e);
    }
  }

  private static Description descriptionOf(JsonNode json) {
    JsonNode doi = json.path(json.hasNonNull("doi_versioned") ? "doi_versioned" : "doi_canonical");
    return new Description(
        Json.text(json, "dataset_name"),
        Json.text(json, "partner_name"),
        Json.text(json, "version_timestamp"),
        Json.text(doi, "doi"),
        Json.text(doi, "citation_apa"));
  }

  Reply files(Bounds bounds, int page) {
    JsonNode json =
        get(
            "/files?page="
                + page
                + parameter("partition_key_after", bounds.after())
                + parameter("partition_key_before", bounds.before()));
    if (!json.path("download_links").isArray()
        || !json.path("total_files").isNumber()
        || !json.path("total_pages").isNumber()
        || json.path("total_pages").asLong(Long.MAX_VALUE) > MAX_PAGES) {
      throw unexpectedReply("a listing without its links or totals, or of over 100,000 pages");
    }
    return new Reply(
        bounds,
        page,
        entries(json.path("download_links")),
        json.path("total_pages").asInt(0),
        json.path("total_files").asLong(0),
        json.path("total_size").asLong(-1),
        renewAt(json.path("expires_at").asString("")));
  }

  private List<Entry> entries(JsonNode links) {
    List<Entry> entries = new ArrayList<>();

    for (JsonNode file : links) {
      String link = file.path("link").asString("");
      String name = file.path("file_name").asString("");
      if (!link.regionMatches(true, 0, "http", 0, 4) || name.isEmpty()) {
        throw unexpectedReply("a file without a link or a name");
      }
      String key = Json.text(file, "partition_key");
      long size = Math.max(FileId.UNKNOWN_SIZE, file.path("file_size_bytes").asLong(-1));
      var id = new FileId(key, name, size, file.path("modified_at").asString(""));

      String extension = file.path("file_extension").asString(SourceFile.extensionOf(name));
      entries.add(new Entry(id, extension.intern(), link));
    }
    // Links differ in every entry, so only the bytes tell a repeat from a second file of one name.
    List<FileId> ids = Duplicates.idsOf(entries, this::fileOf, Entry::id);
    return IntStream.range(0, ids.size())
        .mapToObj(i -> new Entry(ids.get(i), entries.get(i).extension(), entries.get(i).link()))
        .toList();
  }

  private SourceFile fileOf(Entry entry) {
    return new SourceFile(
        entry.id(),
        entry.extension(),
        () -> http.file(Link.fixed(entry.link()), entry.trustedSize()).get());
  }

  /** Never, if the time is unreadable: a refusal then renews. */
  private Instant renewAt(String expiresAt) {
    try {
      var parsed =
          DateTimeFormatter.ISO_DATE_TIME.parseBest(
              expiresAt, OffsetDateTime::from, LocalDateTime::from);
      Instant expiry =
          parsed instanceof LocalDateTime local
              ? local.toInstant(ZoneOffset.UTC)
              : Instant.from(parsed);
      return Link.renewalTime(clock.now(), expiry);
    } catch (DateTimeParseException e) {
      return Instant.MAX;
    }
  }

  private static String parameter(String name, @Nullable String value) {
    return value == null ? "" : "&" + name + "=" + PathNames.inUrl(value);
  }

  private JsonNode get(String endpoint) {
    try {
      return http.get(address.url() + endpoint, Document::jsonObject);
    } catch (IOException e) {
      throw explain(e);
    }
  }

  private Failure explain(IOException failure) {
    String said = Objects.toString(failure.getMessage());
    return switch (failure instanceof HttpStatusException refusal ? refusal.status() : 0) {
      case 401 -> Failures.access("the API refused the key: " + said + ". Check DEWEY_API_KEY.");
      case 403 ->
          Failures.access(
              "the key gives no access to %s: %s. Check that your subscription covers it."
                  .formatted(address.id(), said));
      case 404 ->
          Failures.request(
              "the API knows no dataset \"%s\": %s. Copy its API URL from the dataset's page."
                  .formatted(address.id(), said));
      case 400, 422 ->
          Failures.request(
              "the API refused the request: " + said + ". Check the dataset and dates.");
      default ->
          Failures.incomplete(
              "the API at %s failed: %s. Run the same command again later."
                  .formatted(address.origin(), said));
    };
  }

  private Failure unexpectedReply(String what) {
    return Failures.incomplete(
        "the API at %s sent %s. Check the address, or try again later."
            .formatted(address.origin(), what));
  }
}
