package dev.winnow.http;

import dev.winnow.model.FileId;
import dev.winnow.model.Span;
import java.io.IOException;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.MediaType;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/**
 * What a reply's headers say that its body is.
 *
 * @param span the bytes in the body; null if it is the whole file
 * @param fileSize the file's length, or {@link FileId#UNKNOWN_SIZE}
 * @param version the ETag, else the modification time, else empty
 */
record RangeReply(@Nullable Span span, long fileSize, String version) {
  private static final Pattern CONTENT_RANGE =
      Pattern.compile("(?i)bytes (\\d{1,18})-(\\d{1,18})/(\\d{1,18}|\\*)");

  static RangeReply of(Response reply) throws IOException {
    MediaType type = reply.body().contentType();
    if (reply.code() != 206 && type != null && type.subtype().contains("html")) {
      throw new IOException("the server sent a web page in place of the file");
    }
    String version =
        Objects.requireNonNullElse(reply.header("ETag", reply.header("Last-Modified")), "");
    if (reply.code() == 200) {
      return new RangeReply(null, reply.body().contentLength(), version);
    }
    Matcher range = CONTENT_RANGE.matcher(String.valueOf(reply.header("Content-Range")).strip());
    if (reply.code() != 206 || !range.matches()) {
      throw new IOException("HTTP " + reply.code() + " without a valid Content-Range");
    }
    long start = Long.parseLong(range.group(1));
    long length = Long.parseLong(range.group(2)) + 1 - start;
    long promised = reply.body().contentLength();
    if (length <= 0 || (promised >= 0 && promised != length)) {
      throw new IOException("the reply's length contradicts its Content-Range");
    }
    long size = range.group(3).equals("*") ? FileId.UNKNOWN_SIZE : Long.parseLong(range.group(3));
    return new RangeReply(Span.sized(start, length), size, version);
  }
}
