package dev.winnow.pull;

import dev.winnow.engine.CsvFormat;
import dev.winnow.engine.DatabaseTable;
import dev.winnow.engine.Engine;
import dev.winnow.engine.Relation;
import dev.winnow.engine.Relation.Part;
import dev.winnow.engine.SqlFailure;
import dev.winnow.engine.Types;
import dev.winnow.engine.Typing;
import dev.winnow.model.Column;
import dev.winnow.model.Schema;
import dev.winnow.store.Folder;
import dev.winnow.store.PulledFolder;
import dev.winnow.support.Disk;
import dev.winnow.support.Failures;
import dev.winnow.support.FileFailure;
import dev.winnow.support.PathNames;
import dev.winnow.support.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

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

  private final Session session;
  private final Engine engine;
  private final TextFiles textFiles;

  /** The file that each unpacked one came from. */
  private final Map<Path, Path> originals = new ConcurrentHashMap<>();

  public LocalData(Session session) {
    this.session = session;
    this.engine = session.engine();
    this.textFiles = new TextFiles(session);
  }

  /** Follows {@code --types} and {@code --all-text}. */
  public Table open(String path, IfIncomplete ifIncomplete) {
    Settings.Parsing parsing = session.settings().parsing();
    Table table =
        read(
            path,
            ifIncomplete,
            parsing.allText() ? Guessing.NONE : Guessing.TYPES,
            parsing.types());
    for (String name : parsing.types().keySet()) {
      if (!table.rows().schema().has(name)) {
        throw Failures.request(
            "no column \"%s\" in --types. Did you mean %s?"
                .formatted(name, Words.nearest(name, table.rows().schema().names())));
      }
    }
    return table;
  }

  public Relation sideTable(Path path) {
    return read(path.toString(), IfIncomplete.REFUSE, Guessing.TYPES, Map.of()).rows();
  }

  /** The cells of a CSV file stay text. */
  Relation untyped(Path path) {
    return read(path.toString(), IfIncomplete.REFUSE, Guessing.NONE, Map.of()).rows();
  }

  private enum Guessing {
    NONE,
    TYPES
  }

  private Table read(
      String path, IfIncomplete ifIncomplete, Guessing guessing, Map<String, String> typed) {
    session.scratch();
    DatabaseTable stored =
        DatabaseTable.parse(path).filter(table -> Files.isRegularFile(table.file())).orElse(null);
    if (stored != null) {
      if (!typed.isEmpty()) {
        throw Failures.request(
            "--types does not apply to a database's table. Use CAST in the SQL.");
      }
      return new Table(stored.read(engine), List.of(stored.file()));
    }
    var types = new Types(engine);
    var declared =
        new Schema(
            typed.entrySet().stream()
                .map(e -> new Column(e.getKey(), types.parse(e.getKey(), e.getValue())))
                .toList());
    Optional<Path> folder =
        LocalFiles.existing(path)
            .filter(Files::isDirectory)
            .map(found -> Disk.get(found::toRealPath));
    List<Path> files;
    List<Part> parts;
    if (folder.isPresent() && Folder.at(folder.get()).holdsPull()) {
      var pulled = new PulledFolder(Folder.at(folder.get()));
      if (ifIncomplete == IfIncomplete.REFUSE) {
        pulled.unfinished().ifPresent(why -> refuse(path, why));
      }
      files = pulled.files();
      parts = List.of(pulled.part());
      Schema columns = pulled.schema();
      return new Table(
          Relation.of(
              parts,
              columns.merge(
                  declared.filter(c -> columns.has(c.name())),
                  (own, choice) -> own.withType(choice.type())),
              declared),
          files);
    }
    files = new LocalFiles(session).matching(path);
    parts =
        partsOf(
            files,
            folder.orElseGet(
                () ->
                    Path.of(path.replaceFirst("[^/\\\\]*([*?\\[].*)?$", ""))
                        .toAbsolutePath()
                        .normalize()));
    List<Schema> schemas = parts.stream().map(part -> schemaOf(part, guessing, declared)).toList();
    boolean inferred = parts.stream().anyMatch(part -> part.csv() != null);
    Schema schema =
        types.merge(
            schemas,
            columns -> declared.filter(c -> columns.has(c.name())),
            inferred ? Typing.INFERRED : Typing.STORED);
    return new Table(Relation.of(parts, schema.map(Types::settled), declared), files);
  }

  private static void refuse(String path, String why) {
    throw Failures.incomplete(
        path + " is incomplete: " + why + ". To read it as it is, use --allow-incomplete.");
  }

  /** A CSV file is read through here once, which also finds any malformed row. */
  private Schema schemaOf(Part part, Guessing guessing, Schema declared) {
    if (part.csv() == null || guessing == Guessing.NONE) {
      return part.columns();
    }
    try {
      List<String> open = part.stored().filter(column -> !declared.has(column.name())).names();
      return part.columns().merge(Relation.inferTypes(engine, part, open), (text, typed) -> typed);
    } catch (SqlFailure failure) {
      throw Failures.in(
          originals.getOrDefault(part.files().get(0), part.files().get(0)), failure.toFailure());
    }
  }

  private List<Part> partsOf(List<Path> files, Path root) {
    List<Path> plain =
        session.tasks().map(files, engine.threads(), file -> about(file, this::unpack));
    Schema keys = folderKeys(files, root);
    List<Path> parquet = new ArrayList<>();
    List<Part> parts = new ArrayList<>();
    for (Path file : plain) {
      if (TextFiles.isParquet(file)) {
        parquet.add(file);
      } else {
        about(file, textFiles::formatOf)
            .ifPresent(csv -> parts.add(partOf(List.of(file), csv.columns(), csv, keys, root)));
      }
    }
    if (!parquet.isEmpty()) {
      Relation.bySchema(engine, parquet)
          .forEach((stored, group) -> parts.add(partOf(group, stored, null, keys, root)));
    }
    if (parts.isEmpty()) {
      throw Failures.request(files.get(0) + " is empty, without even a header. Check the file.");
    }
    return parts;
  }

  private Path unpack(Path file) {
    Path plain = textFiles.plain(file);
    originals.put(plain, file);
    return plain;
  }

  private <T> T about(Path file, Function<Path, T> work) {
    try {
      return work.apply(file);
    } catch (FileFailure failure) {
      throw failure.in(originals.getOrDefault(file, file)).toFailure();
    }
  }

  private Part partOf(
      List<Path> files, Schema stored, @Nullable CsvFormat csv, Schema keys, Path root) {
    Map<String, List<@Nullable String>> constants = new HashMap<>();
    for (Path file : files) {
      Map<String, @Nullable String> values = folderValues(originals.getOrDefault(file, file), root);
      keys.names()
          .forEach(
              key ->
                  constants.computeIfAbsent(key, name -> new ArrayList<>()).add(values.get(key)));
    }
    return new Part(files, stored, csv, keys, constants);
  }

  private Schema folderKeys(List<Path> files, Path root) {
    Map<String, List<@Nullable String>> values = new LinkedHashMap<>();
    files.forEach(
        file ->
            folderValues(file, root)
                .forEach(
                    (key, value) ->
                        values.computeIfAbsent(key, name -> new ArrayList<>()).add(value)));
    return new Schema(
        values.entrySet().stream()
            .map(key -> Relation.inferType(engine, key.getKey(), key.getValue()))
            .toList());
  }

  /** The hive partitions below the root. A folder above it, such as state=tn, is no column. */
  private static Map<String, @Nullable String> folderValues(Path file, Path root) {
    Map<String, @Nullable String> values = new LinkedHashMap<>();
    if (file.startsWith(root)) {
      for (Path folder : root.relativize(Disk.parent(file))) {
        String[] parts = folder.toString().split("=", 2);
        if (parts.length == 2 && !parts[0].isEmpty()) {
          values.put(
              PathNames.unescape(parts[0]),
              parts[1].equals("__HIVE_DEFAULT_PARTITION__") ? null : PathNames.unescape(parts[1]));
        }
      }
    }
    return values;
  }
}
