package dev.orrery.examples.recordstore;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.suites.conform.Reply;
import dev.orrery.suites.conform.Session;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The steps that concern records, and what they have written in one run. */
final class RecordSteps {
  private static final List<String> FACTS =
      List.of(
          "Saturn has rings",
          "Mars has two moons",
          "the rings of Uranus are dark",
          "Ἄρης is Mars and 火星 is too",
          "a \"quoted\" line\nand a \\ in a second");
  private static final List<String> WORDS = List.of("rings", "Mars", "moons", "dark", "comet");

  /** The text of each record, by id. */
  private final SortedMap<String, String> written = new TreeMap<>();

  private @Nullable User user;

  private User user() {
    return requireNonNull(user, "the handshake comes first");
  }

  void handshake(Session s) {
    user = User.greet(s, s.client());
    s.refused(
        "another version is refused",
        Contract.WRONG_VERSION,
        s.client().call("hello", Map.of("version", Contract.VERSION + 1)));
    List<String> offered =
        User.texts(s.accepted("the operations are listed", s.client().call("operations")));
    for (String operation : Contract.OPERATIONS) {
      s.check(
          "every operation is offered", operation, offered.contains(operation) ? operation : null);
    }
    s.refused(
        "an unknown operation is refused", Contract.NO_SUCH_OPERATION, s.client().call("levitate"));
  }

  void write(Session s) {
    FACTS.forEach(text -> put(s, "fact", text));
    List<Map<String, ?>> bad =
        List.of(
            Map.of("kind", "fact"),
            Map.of("kind", "fact", "text", " "),
            Map.of("kind", "fact", "text", 7),
            Map.of("text", "of no kind"),
            Map.of("kind", "fact", "text", "x".repeat(Contract.LONGEST_TEXT + 1)));
    for (Map<String, ?> fields : bad) {
      s.refused("a bad write is refused", Contract.INVALID, user().call("put", fields));
    }
    s.check("only good writes are stored", ids(), user().everyId(s));
  }

  private String put(Session s, String kind, String text) {
    String id = user().put(s, kind, text);
    s.check("a write gets a new id", written.put(id, text) == null);
    return id;
  }

  void readAsNewClient(Session s) {
    User other = User.greet(s, s.newClient());
    s.check("a new client lists every record", ids(), other.everyId(s));
    written.forEach(
        (id, text) -> {
          JsonNode record = s.accepted("a new client gets each record", other.get(id));
          s.check("a record's text is unchanged", text, record.path("text").asText());
        });
  }

  void query(Session s) {
    String first = put(s, "note", "first");
    String second = put(s, "note", "second");
    s.check(
        "the list is newest first", List.of(second, first), user().list(s, Map.of("kind", "note")));
    s.check(
        "a limit keeps the newest",
        List.of(second),
        user().list(s, Map.of("kind", "note", "limit", 1)));
    JsonNode record = s.accepted("a record is got by its id", user().get(first));
    s.check("a get gives the record asked for", "first", record.path("text").asText());
    s.refused("an unknown id is refused", Contract.NOT_FOUND, user().get("no-such-id"));
    checkSearch(s, "a search finds the records with the word");
    s.check("a search ignores case", having("saturn"), user().search(s, "SATURN"));
  }

  void exportAndImport(Session s) {
    JsonNode export = s.accepted("an export is given", user().call("export", Map.of()));
    List<String> exported =
        export.path("records").findValuesAsText("id").stream().sorted().toList();
    s.check("an export holds every record", ids(), exported);

    String lost = written.firstKey();
    s.accepted("a record is deleted", user().call("delete", Map.of("id", lost)));
    s.check("an import adds what is missing", 1, imported(s, export));
    s.check(
        "an import restores the text",
        requireNonNull(written.get(lost)),
        user().get(lost).result().path("text").asText());
    s.check("a second import adds nothing", 0, imported(s, export));
    s.check("imports leave one of each record", ids(), user().everyId(s));

    JsonNode tampered = export.deepCopy();
    tampered.withObject("/records/0").put("id", "forged");
    Reply reply = user().call("import", Map.of("export", tampered));
    s.refused("a tampered export is refused", Contract.TAMPERED, reply);
    s.check("a refused import adds nothing", ids(), user().everyId(s));
  }

  private int imported(Session s, JsonNode export) {
    return s.accepted("an import is accepted", user().call("import", Map.of("export", export)))
        .asInt(-1);
  }

  void rebuild(Session s) {
    int stored = user().everyId(s).size();
    JsonNode indexed = s.accepted("a rebuild is accepted", user().call("rebuild", Map.of()));
    s.check("a rebuild covers every record", stored, indexed.asInt());
    checkSearch(s, "a search finds the same after a rebuild");
  }

  private void checkSearch(Session s, String what) {
    WORDS.forEach(word -> s.check(what, having(word), user().search(s, word)));
  }

  private List<String> having(String word) {
    return ids().stream()
        .filter(
            id ->
                Stream.of(written.getOrDefault(id, "").split(" ")).anyMatch(word::equalsIgnoreCase))
        .toList();
  }

  private List<String> ids() {
    return List.copyOf(written.keySet());
  }
}
