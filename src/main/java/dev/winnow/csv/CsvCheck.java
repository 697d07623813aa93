package dev.winnow.csv;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.SqlFailure;
import dev.winnow.io.ScratchSpace;
import dev.winnow.model.MalformedRow;
import dev.winnow.model.Messages;
import dev.winnow.options.CsvOptions;
import dev.winnow.support.Disk;
import dev.winnow.support.FileFailure;
import dev.winnow.support.SafeText;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Accounts for every line of a file whose first reading has failed: as part of a row, a repeated
 * header or a reject. What it cannot prove, it refuses.
 */
public final class CsvCheck {
  private static final Pattern BACKSLASH = Pattern.compile("\\\\([\\\\\"])?");

  /** {@code file} is a new scratch file if any row was rejected or cut off. */
  public record Checked(Path file, CsvFormat format, List<MalformedRow> rejects) {}

  public enum Malformed {
    REFUSE,
    /** Refuse, where {@code --rejects} is no cure. */
    REFUSE_ALWAYS,
    COLLECT
  }

  private record Counts(long headers, long suspects, long characters) {}

  private final Engine engine;
  private final ScratchSpace scratch;
  private final TextSettings settings;
  private final Messages messages;

  CsvCheck(Engine engine, ScratchSpace scratch, TextSettings settings, Messages messages) {
    this.engine = engine;
    this.scratch = scratch;
    this.settings = settings;
    this.messages = messages;
  }

  public Checked of(Path file, CsvFormat format, Malformed malformed) {
    Optional<Checked> whole = wellFormed(file, format);
    if (whole.isPresent()) {
      return whole.get();
    }
    boolean partial = format.state() == CsvFormat.State.PARTIAL;
    if (malformed == Malformed.COLLECT || partial) {
      Optional<Checked> rest = withoutRejects(file, format, malformed == Malformed.COLLECT);
      if (rest.isPresent()) {
        return rest.get();
      }
    }
    throw refusal(file, format, malformed);
  }

  private List<CsvFormat> escapesOf(CsvFormat format) {
    boolean open = !settings.csv().has(CsvOptions.ESCAPE) && format.dialect().quote().equals("\"");
    return open
        ? List.of(format, format.with(format.dialect().withBackslashes()))
        : List.of(format);
  }

  /** The standard escape comes first, since under it no backslash is ever dropped. */
  private Optional<Checked> wellFormed(Path file, CsvFormat guess) {
    for (CsvFormat format : escapesOf(guess)) {
      Counts counts = count(file, format).orElse(null);
      if (counts != null) {
        if (!format.equals(guess)) {
          requireNoDroppedBackslash(file, format, counts);
        }
        if (counts.suspects() > 0
            && !FirstLines.of(file).haveQuotedCell(format.dialect())
            && !settings.csv().has(CsvOptions.QUOTE)
            && count(file, format.with(format.dialect().withoutQuotes())).isPresent()) {
          throw settings.refusal(
              "some of its lines are rows if quotes are plain text, and part of one quoted cell if"
                  + " they are not",
              "Say which, with --csv quote= or --csv quote='\"'");
        } else if (counts.headers() > 0) {
          messages.notice("lines that repeat a CSV file's header are left out.");
        }
        return Optional.of(new Checked(file, format.with(CsvFormat.State.CHECKED), List.of()));
      }
    }
    return Optional.empty();
  }

  private Optional<Counts> count(Path file, CsvFormat format) {
    try {
      List<Long> counts = readThrough(file, format);
      return Optional.of(new Counts(counts.get(0), counts.get(1), counts.get(2)));
    } catch (SqlFailure failure) {
      if (CsvErrors.of(failure).isEmpty()) {
        throw FileFailure.damaged("DuckDB cannot read it: " + failure.reason());
      }
      return Optional.empty();
    }
  }

  /**
   * On one thread, since DuckDB's parallel reader cannot tell the line of every fault. Only that
   * one sees an {@link OpenQuote}.
   */
  private List<Long> readThrough(Path file, CsvFormat format) {
    String counts =
        "SELECT count(*) FILTER (%s), count(*) FILTER (%s), coalesce(sum(strlen(concat(%s))), 0) FROM "
            .formatted(format.repeatsHeader(), format.mayHoldRows(), format.cells());
    List<@Nullable String> found =
        engine.rows(counts + format.read(List.of(file), ", parallel = false")).get(0);
    if (OpenQuote.mayEnd(file, format.dialect())) {
      engine.rows(counts + format.read(List.of(file), ""));
    }
    return found.stream().map(Long::valueOf).toList();
  }

  /**
   * DuckDB reads {@code "C:\temp"} as {@code C:temp}. If it drops none, the cells are as long with
   * a slash in each such place.
   */
  private void requireNoDroppedBackslash(Path file, CsvFormat format, Counts counts) {
    Path copy = scratch.newFile();
    try {
      PhysicalLines.rewrite(
          file,
          copy,
          (offset, line) ->
              BACKSLASH.matcher(line).replaceAll(found -> found.group(1) == null ? "/" : "$0"));
      if (count(copy, format)
          .filter(other -> other.characters() == counts.characters())
          .isEmpty()) {
        throw settings.refusal(
            "it escapes quotes with a backslash, and also has backslashes that escape nothing,"
                + " which would be lost",
            "Mend it, or accept that loss with --csv escape='\\'");
      }
    } finally {
      Disk.delete(copy);
    }
  }

  /**
   * DuckDB's own list of rejects can leave rows out. So the listed lines are blanked in a copy,
   * which must then be well-formed.
   */
  private Optional<Checked> withoutRejects(Path file, CsvFormat guess, boolean collects) {
    Rejects rejects =
        escapesOf(guess).stream()
            .map(format -> Rejects.of(engine, file, format))
            .flatMap(Optional::stream)
            .min(Comparator.comparingInt(Rejects::count))
            .orElse(null);
    if (rejects == null) {
      return Optional.empty();
    }
    Path copy = scratch.newFile();
    Optional<Checked> rest = Optional.empty();
    try {
      List<MalformedRow> rows =
          rejects.blank(file, copy, guess.state() == CsvFormat.State.PARTIAL).orElse(null);
      if (rows != null && (collects || rows.isEmpty())) {
        rest =
            Optional.of(
                wellFormed(copy, guess)
                    .map(checked -> new Checked(copy, checked.format(), rows))
                    .orElseThrow(() -> refusal(copy, guess, Malformed.COLLECT)));
      }
      return rest;
    } finally {
      if (rest.isEmpty()) {
        Disk.delete(copy);
      }
    }
  }

  /** Of the escape under which the reading comes further. */
  private FileFailure refusal(Path file, CsvFormat format, Malformed malformed) {
    CsvErrors.Fault fault =
        escapesOf(format).stream()
            .map(each -> faultOf(file, each))
            .max(Comparator.comparingLong(CsvErrors.Fault::line))
            .orElseThrow();
    String mend =
        malformed == Malformed.REFUSE
            ? "Mend it, have fetch list such rows with --rejects FILE, or "
            : "Mend it, or ";
    return switch (fault.kind()) {
      case ENCODING -> settings.wrongEncoding(fault, "windows-1252");
      case QUOTE, LENGTH, OTHER ->
          settings.refusal(fault, mend + "add --csv quote= if quotes are plain text in this file");
      case CELLS -> settings.refusal(fault, mend + likelySetting(file, format));
    };
  }

  private CsvErrors.Fault faultOf(Path file, CsvFormat format) {
    try {
      readThrough(file, format);
      throw new IllegalStateException("a malformed file has been read without a fault");
    } catch (SqlFailure failure) {
      return CsvErrors.of(failure).orElseThrow(() -> failure);
    }
  }

  private String likelySetting(Path file, CsvFormat format) {
    return new CsvSniffer(engine, settings.csv())
        .strict(file)
        .filter(guess -> guess.skip() > format.skip() && guess.names().size() > 1)
        .map(guess ->
            "add --csv skip=%s if line %s is the header".formatted(guess.skip(), guess.skip() + 1)
                + (guess.names().size() == format.columns().size() + 1
                    ? ", or --csv names=row,"
                        + SafeText.shorten(String.join(",", format.columns().names()), 200)
                        + " if each row starts with its name, as R writes"
                    : ""))
        .orElse("describe the file with --csv delim=..., skip=... or comment=...");
  }
}
