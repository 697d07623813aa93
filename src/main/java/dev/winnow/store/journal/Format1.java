package dev.winnow.store.journal;

import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads the entries of one journal of format 1 as those of format 2. */
final class Format1 {
  private int sampledEntries;

  JsonNode upgrade(ObjectNode entry) {
    switch (entry.path("op").asString("")) {
      case "status" -> entry.putArray("keyRanges");
      case "sampled" -> {
        // Once types have widened, an old signature may stand for two answers, and must not match.
        entry.put("format1Signatures", ++sampledEntries == 1).putArray("evidence");
      }
      case "staged" -> {
        JsonNode rows = entry.remove("rows");
        ArrayNode files = entry.putArray("files");
        if (rows != null) {
          files.add(rows);
        }
      }
      default -> {}
    }
    entry.path("sources").forEach(source -> markIfSkipped(source.path("file")));
    return entry;
  }

  /**
   * Format 1 never opened a dataset's file that was listed as empty, so it counts as an older
   * version.
   */
  private static void markIfSkipped(JsonNode file) {
    boolean hasPath = file.path("name").asString("").matches(".*[/\\\\].*");
    if (file instanceof ObjectNode id && id.path("size").asLong(0) == 0 && !hasPath) {
      id.put("version", id.path("version").asString("") + " (not read)");
    }
  }
}
