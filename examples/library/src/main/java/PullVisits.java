import dev.winnow.Fetch;
import dev.winnow.FetchListener;
import dev.winnow.FetchRequest;
import dev.winnow.FetchResult;
import dev.winnow.WinnowException;
import java.nio.file.Path;
import java.util.List;

/** Pulls a quarter of Tennessee's visits from the demo, and tries again while that may help. */
public final class PullVisits {
  private PullVisits() {}

  public static void main(String[] args) {
    FetchRequest request =
        FetchRequest.builder()
            .dataset("demo")
            .from("2024-01")
            .to("2024-03")
            .where("state = 'tennessee'")
            .partitionBy(List.of("city"))
            .out(Path.of("target", "visits"))
            .build();
    FetchListener listener =
        new FetchListener() {
          @Override
          public void onNotice(String message) {
            System.out.println("note: " + message);
          }
        };
    for (int attempt = 1; ; attempt++) {
      try {
        FetchResult result = new Fetch(request, listener).run();
        System.out.println(result.rows() + " rows in " + result.filesWritten() + " files");
        return;
      } catch (WinnowException e) {
        if (e.category() != WinnowException.Category.INCOMPLETE || attempt == 3) {
          throw e;
        }
      }
    }
  }
}
