package dev.winnow.csv;

import dev.winnow.options.CsvOptions;
import dev.winnow.options.Settings;
import dev.winnow.support.FileFailure;
import java.nio.charset.Charset;

/** What the user has said of some text files, and which options would say more. */
public record TextSettings(Charset encoding, CsvOptions csv, Role role) {
  public enum Role {
    /** A source, or the data of a query. */
    DATA,
    /** A list or a side table, to which {@code --csv} does not apply. */
    SIDE_FILE
  }

  public static TextSettings ofData(Settings.Parsing parsing) {
    return new TextSettings(parsing.encoding(), parsing.csv(), Role.DATA);
  }

  public static TextSettings ofSideFiles(Settings.Parsing parsing) {
    return new TextSettings(parsing.listEncoding(), CsvOptions.NONE, Role.SIDE_FILE);
  }

  /** {@code cure} names the settings of {@code --csv} that would settle the problem. */
  FileFailure refusal(Object problem, String cure) {
    return FileFailure.damaged(
        problem
            + ". "
            + (role == Role.DATA
                ? cure
                : "Save it as .xlsx or plain CSV, with a word for each column's name in its first"
                    + " line"));
  }

  public FileFailure wrongEncoding(Object problem, String example) {
    return FileFailure.damaged(
        "%s. Name its encoding, as in %s %s"
            .formatted(problem, role == Role.DATA ? "--encoding" : "--list-encoding", example));
  }
}
