package dev.winnow.table;

import dev.winnow.csv.CsvFormat;
import dev.winnow.csv.TextFiles;
import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.SqlFailure;
import dev.winnow.model.Schema;
import dev.winnow.model.TypeOrigin;
import dev.winnow.options.Settings;
import dev.winnow.relation.Relation;
import dev.winnow.relation.Relation.Part;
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

  private final Tasks tasks;
  private final Settings.Parsing parsing;
  private final Engine engine;
  private final Types types;
  private final TextFiles textFiles;

  /** The file that each unpacked one came from. */
  private final Map<Path, Path> originals = new ConcurrentHashMap<>();

  public LocalData(Engine engine, Tasks tasks, TextFiles textFiles, Settings.Parsing parsing) {
    this.engine = engine;
    this.tasks = tasks;
    this.types = new Types(engine);
    this.textFiles = textFiles;
    this.parsing = parsing;
  }

  /** Follows {@code --types} and {@code --all-text}. */
  public Table open(String path, IfIncomplete ifIncomplete) {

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

    Schema declared = types.declared(typed);
    Optional<DatabaseTable> stored =
        DatabaseTable.parse(path).filter(table -> Files.isRegularFile(table.file()));
    Optional<OutputFolder> pull =
        LocalFiles.folderAt(path).map(OutputFolder::at).filter(OutputFolder::holdsPull);
    if (stored.isPresent() && !typed.isEmpty()) {
      throw Failures.request("--types does not apply to a database's table. Use CAST in the SQL.");
    } else if (stored.isPresent()) {
      return new Table(stored.get().read(engine), List.of(stored.get().file()));
    } else if (pull.isPresent()) {
      var pulled = new PulledFolder(pull.get());
      if (ifIncomplete == IfIncomplete.REFUSE) {
        pulled.unfinished().ifPresent(why -> refuse(path, why));
      }
      return new Table(
          join(List.of(pulled.part()), List.of(pulled.schema()), declared), pulled.files());
    }
    LocalFiles found = LocalFiles.find(() -> engine, path);
    List<Path> files = found.files();
    List<Part> parts = partsOf(files, new HiveFolders(engine, found.root(), files));
    return new Table(
        join(
            parts,
            parts.stream().map(part -> schemaOf(part, guessing, declared)).toList(),
            declared),
        files);
  }

  private Relation join(List<Part> parts, List<Schema> schemas, Schema declared) {
    TypeOrigin typeOrigin =
        parts.stream().anyMatch(part -> part.csv() != null)
            ? TypeOrigin.INFERRED
            : TypeOrigin.STORED;
    Schema schema =
        types.merge(
            schemas, columns -> declared.filter(column -> columns.has(column.name())), typeOrigin);
    return Relation.of(parts, schema, declared);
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
      throw Failures.in(originalOf(part.files().get(0)), failure.toFailure());
    }
  }

  private List<Part> partsOf(List<Path> files, HiveFolders folders) {
    List<Path> plain = tasks.map(files, engine.threads(), file -> about(file, this::unpack));

    List<Path> parquet = new ArrayList<>();
    List<Part> parts = new ArrayList<>();
    for (Path file : plain) {
      if (TextFiles.isParquet(file)) {
        parquet.add(file);
      } else {
        about(file, text -> textFiles.formatOf(text).map(CsvFormat::requireHeader))
            .ifPresent(csv -> parts.add(partOf(List.of(file), csv.columns(), csv, folders)));
      }
    }
    if (!parquet.isEmpty()) {
      Relation.bySchema(engine, parquet)
          .forEach((stored, group) -> parts.add(partOf(group, stored, null, folders)));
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
      throw failure.in(originalOf(file)).toFailure();
    }
  }

  private Part partOf(
      List<Path> files, Schema stored, @Nullable CsvFormat csv, HiveFolders folders) {
    return new Part(
        files,
        stored,
        csv,
        folders.columns(),
        folders.constantsOf(files.stream().map(this::originalOf).toList()));
  }

  private Path originalOf(Path file) {
    return originals.getOrDefault(file, file);
  }
}
