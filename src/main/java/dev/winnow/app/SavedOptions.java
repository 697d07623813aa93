package dev.winnow.app;

import dev.winnow.duckdb.Sql;
import dev.winnow.options.SettingsBuilder;
import dev.winnow.store.journal.Inputs;
import dev.winnow.store.journal.SavedList;
import dev.winnow.store.journal.StoreState;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The options that a folder's state keeps.
 *
 * @param options those that make up the request's identity
 * @param copies the folder with the copies of its lists, tables and area
 */
record SavedOptions(Map<String, String> options, Inputs inputs, Path copies, boolean isDownload) {
  interface Visitor {
    /** {@code value} is null for a switch. */
    void visit(String flag, @Nullable String value, Consumer<SettingsBuilder> setting);
  }

  /** Each option but the range, as the command line spells it and as the builder takes it. */
  void forEach(Visitor option) {
    Optional.ofNullable(inputs.dataset())
        .ifPresent(
            dataset -> option.visit("--dataset", dataset, request -> request.dataset(dataset)));
    Optional.ofNullable(inputs.files())
        .ifPresent(glob -> option.visit("--files", glob, request -> request.files(glob)));
    inputs
        .excludes()
        .forEach(glob -> option.visit("--exclude", glob, request -> request.exclude(glob)));
    options.forEach((name, value) -> visitStored(name, value, option));
    for (SavedList list : inputs.lists()) {
      Path copy = copies.resolve(list.copy());
      option.visit(
          list.included() ? "--in" : "--not-in",
          list.column() + "=" + copy,
          request -> {
            if (list.included()) {
              request.in(list.column(), copy, null);
            } else {
              request.notIn(list.column(), copy, null);
            }
          });
      if (list.padded()) {
        option.visit(
            "--pad-list", list.column() + "=0", request -> request.padList(list.column(), 0));
      }
    }
    inputs
        .tables()
        .forEach((name, copy) ->
            option.visit(
                "--table",
                name + "=" + copies.resolve(copy),
                request -> request.table(name, copies.resolve(copy))));
    List<String> area = inputs.area();
    if (area.size() == 4) {
      double[] sides = area.stream().mapToDouble(Double::parseDouble).toArray();
      option.visit(
          "--bbox",
          String.join(",", area),
          request -> request.bbox(sides[0], sides[1], sides[2], sides[3]));
    } else {
      area.stream()
          .map(copies::resolve)
          .forEach(
              file -> option.visit("--within", file.toString(), request -> request.within(file)));
    }
    if (!inputs.geometry().isEmpty()) {
      option.visit(
          "--geometry", namesOf(inputs.geometry()), request -> request.geometry(inputs.geometry()));
    }
    if (!inputs.groupBy().isEmpty()) {
      option.visit(
          "--group-by", namesOf(inputs.groupBy()), request -> request.groupBy(inputs.groupBy()));
    }
    if (!isDownload) {
      option.visit(
          "--partition-by",
          inputs.partitionBy().isEmpty() ? "none" : namesOf(inputs.partitionBy()),
          request -> {});
    }
    Optional.ofNullable(inputs.rejects())
        .ifPresent(name -> option.visit("--rejects", name, request -> {}));
  }

  /** Defaults are passed over. */
  private static void visitStored(String name, String value, Visitor option) {
    String[] words = name.split(" ", 2);
    Consumer<SettingsBuilder> setting =
        switch (name + "=" + value) {
          case "--select=*",
              "--encoding=UTF-8",
              "--row-group-size=" + SettingsBuilder.ROW_GROUP_SIZE ->
              null;
          default ->
              switch (words[0]) {
                case "--select" -> request -> request.select(value);
                case "--where" -> request -> request.where(value);
                case "--date-column" -> request -> request.dateColumn(value);
                case StoreState.AGGREGATE -> request -> request.aggregate(value);
                case "--all-text" -> SettingsBuilder::allText;
                case "--encoding" -> request -> request.encoding(Charset.forName(value));
                case "--row-group-size" -> request -> request.rowGroupSize(Integer.parseInt(value));
                case "--types" -> request -> request.type(words[1], value);
                case "--csv" -> request -> request.csv(words[1], value);
                default -> null;
              };
        };
    if (setting != null) {
      option.visit(
          words[0],
          name.equals("--all-text")
              ? null
              : words.length == 1 ? value : words[1] + "=" + value.replace("\t", "\\t"),
          setting);
    }
  }

  private static String namesOf(List<String> columns) {
    return columns.stream()
        .map(name -> name.matches("(?i)(?!none$)\\w+") ? name : Sql.name(name))
        .collect(Collectors.joining(","));
  }
}
