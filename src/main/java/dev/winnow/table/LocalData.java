package dev.winnow.table;

import dev.winnow.csv.CsvFile;
import dev.winnow.csv.TextFiles;
import dev.winnow.duckdb.Engine;
import dev.winnow.io.ScratchSpace;
import dev.winnow.model.Messages;
import dev.winnow.model.Schema;
import dev.winnow.model.TypeOrigin;
import dev.winnow.options.Excludes;
import dev.winnow.options.Settings;
import dev.winnow.relation.Part;
import dev.winnow.relation.Relation;
import dev.winnow.store.OutputFolder;
import dev.winnow.store.PulledFolder;
import dev.winnow.support.Disk;
import dev.winnow.support.Failures;
import dev.winnow.support.FileFailure;
import dev.winnow.support.Tasks;
import dev.winnow.support.Words;
import dev.winnow.types.Types;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Opens a pulled folder, a file, a folder or a glob as one table, changing no value. */
public final class LocalData {
  /** The rows, and the files that they are in. */
  public record Table(Relation rows, List<Path> files) {
    public long bytes() {
      return files.stream().mapToLong(Disk::size).sum();
    }
  }

  /** What to do with a pull that is not finished. */
  public enum IfIncomplete {
    REFUSE,
    READ
  }

  /** Whether a CSV file's columns get other types than text. */
  enum Guessing {
    NONE,
    TYPES
  }

  /** {@code isKnownName} accepts a name that proves a line to be a header. */
  private record Request(
      Schema declared,
      Predicate<String> isTyped,
      Predicate<String> isKnownName,
      Excludes excludes) {}

  private final Engine engine;
  private final Tasks tasks;
  private final Types types;
  private final TextFiles textFiles;
  private final ParquetParts parquetParts;
  private final Messages messages;

  public LocalData(
      Engine engine, Tasks tasks, TextFiles textFiles, ScratchSpace scratch, Messages messages) {
    this.engine = engine;
    this.tasks = tasks;
    this.types = new Types(engine);
    this.textFiles = textFiles;
    this.parquetParts = new ParquetParts(engine, scratch, textFiles.settings().role());
    this.messages = messages;
  }

  /** Follows {@code --types} and {@code --all-text}. */
  public Table open(
      String path, IfIncomplete ifIncomplete, Settings.Parsing parsing, Excludes excludes) {
    Schema declared = types.declared(parsing.types());

    Table table =
        read(
            path,
            ifIncomplete,
            new Request(
                declared,
                name -> !parsing.allText() && !declared.has(name),
                declared::has,
                excludes));
    for (String name : declared.names()) {
      if (!table.rows().schema().has(name)) {
        throw Failures.request(
            "no column \"%s\" in --types. Did you mean %s?"
                .formatted(name, Words.nearest(name, table.rows().schema().names())));
      }
    }
    return table;
  }

  Relation sideFile(Path path, Guessing guessing, Predicate<String> isKnownName) {
    return read(
            path.toString(),
            IfIncomplete.REFUSE,
            new Request(
                Schema.EMPTY, name -> guessing == Guessing.TYPES, isKnownName, Excludes.none()))
        .rows();
  }

  private Table read(String path, IfIncomplete ifIncomplete, Request request) {
    Optional<DatabaseTable> stored =
        DatabaseTable.parse(path).filter(table -> Files.isRegularFile(table.file()));
    Optional<OutputFolder> pull =
        LocalFiles.folderAt(path).map(OutputFolder::at).filter(OutputFolder::holdsPull);
    if (stored.isPresent() && request.declared().size() > 0) {
      throw Failures.request("--types does not apply to a database's table. Use CAST in the SQL.");
    } else if (stored.isPresent()) {
      return new Table(stored.get().read(engine), List.of(stored.get().file()));
    } else if (pull.isPresent()) {
      var pulled = new PulledFolder(pull.get());
      if (ifIncomplete == IfIncomplete.REFUSE && pulled.unfinished().isPresent()) {
        throw Failures.incomplete(
            path
                + " is incomplete: "
                + pulled.unfinished().get()
                + ". To read it as it is, use --allow-incomplete.");
      }
      return new Table(
          join(List.of(pulled.part()), List.of(pulled.schema()), request, TypeOrigin.STORED),
          pulled.files());
    }
    LocalFiles found = LocalFiles.find(path);
    List<Path> files = found.data(request.excludes(), messages);
    return new Table(
        readFiles(files, new HiveFolders(engine, found.root(), files), request), files);
  }

  private Relation readFiles(List<Path> files, HiveFolders folders, Request request) {
    List<Path> plain =
        tasks.map(files, engine.threads(), file -> about(file, () -> textFiles.plain(file)));
    Map<ParquetParts.Kind, List<ParquetParts.Opened>> parquet = new LinkedHashMap<>();
    Map<Path, CsvFile> texts = new LinkedHashMap<>();
    for (int i = 0; i < files.size(); i++) {
      Path file = files.get(i);
      Path unpacked = plain.get(i);
      if (TextFiles.isParquet(unpacked)) {
        ParquetParts.Opened opened = about(file, () -> parquetParts.open(file, unpacked));
        parquet.computeIfAbsent(opened.kind(), kind -> new ArrayList<>()).add(opened);
      } else {
        about(file, () -> textFiles.open(unpacked, request.isKnownName()))
            .ifPresent(csv -> texts.put(file, csv));
      }
    }
    Optional<Schema> first =
        Stream.concat(
                parquet.keySet().stream().map(ParquetParts.Kind::columns),
                texts.values().stream().map(csv -> csv.format().columns()))
            .findFirst();
    List<Part> parts = new ArrayList<>();
    var reader = new CsvPart(engine, request.isTyped(), messages);
    texts.forEach((file, csv) ->
        parts.add(
            about(
                file,
                () -> {
                  first.ifPresent(csv.format()::requireHeaderLike);
                  return folders.addTo(reader.of(csv, textFiles.check()), List.of(file));
                })));
    for (List<ParquetParts.Opened> alike : parquet.values()) {
      List<Path> originals = alike.stream().map(ParquetParts.Opened::original).toList();
      parts.add(
          folders.addTo(
              about(originals.get(0), () -> parquetParts.partOf(alike, request.declared())),
              originals));
    }
    if (parts.isEmpty()) {
      throw Failures.request(files.get(0) + " is empty, without even a header. Check the file.");
    }
    parts.forEach(part ->
        part.stored()
            .caseClashWith(parts.get(0).stored(), name -> true)
            .ifPresent(clash -> {
              throw Failures.data("one file is unlike the others: " + clash + ".");
            }));
    return join(
        parts,
        parts.stream()
            .map(part -> part.columns().merge(part.text().proven(), (text, typed) -> typed))
            .toList(),
        request,
        texts.isEmpty() ? TypeOrigin.STORED : TypeOrigin.INFERRED);
  }

  private Relation join(
      List<Part> parts, List<Schema> schemas, Request request, TypeOrigin origin) {
    Schema schema =
        types.merge(
            schemas,
            columns -> request.declared().filter(column -> columns.has(column.name())),
            origin);
    return Relation.of(parts, schema, request.declared(), origin);
  }

  private static <T> T about(Path file, Supplier<T> work) {
    try {
      return work.get();
    } catch (FileFailure failure) {
      throw failure.in(file).toFailure();
    }
  }
}
