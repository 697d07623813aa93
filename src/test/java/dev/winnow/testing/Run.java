package dev.winnow.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.cli.Cli;
import dev.winnow.cli.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/** One command line, run in this process. */
public record Run(int exit, String out, String err) {
  public static Run winnow(Object... args) {
    return with(Map.of(), "", args);
  }

  public static Run with(Map<String, String> environment, String input, Object... args) {
    return of(environment, input, false, args);
  }

  public static Run inTerminal(Map<String, String> environment, Object... args) {
    return of(environment, "", true, args);
  }

  private static Run of(
      Map<String, String> environment, String input, boolean tty, Object... args) {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    var in = new ByteArrayInputStream(input.getBytes(UTF_8));
    int exit = Cli.run(flatten(args), new Terminal(in, out, err, environment, tty, tty));
    return new Run(exit, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** Arrays and lists among the arguments are spread out. */
  public static List<String> flatten(Object... args) {
    return Stream.of(args)
        .flatMap(arg -> {
          if (arg instanceof Object[] more) {
            return flatten(more).stream();
          }
          return arg instanceof List<?> more
              ? flatten(more.toArray()).stream()
              : Stream.of(arg.toString());
        })
        .toList();
  }

  public Run succeeds() {
    return exits(0);
  }

  /** Also checks that standard error has each of the texts. */
  public Run exits(int code, String... texts) {
    assertThat(exit).as("exit code, with:%n%s%s", out, err).isEqualTo(code);
    for (String text : texts) {
      assertThat(err).contains(text);
    }
    return this;
  }

  public JsonNode json() {
    return new ObjectMapper().readTree(out);
  }

  public long number(String field) {
    assertThat(json().has(field)).as("%s in %s", field, out).isTrue();
    return json().path(field).asLong();
  }

  public List<String> lines() {
    return out.lines().toList();
  }
}
