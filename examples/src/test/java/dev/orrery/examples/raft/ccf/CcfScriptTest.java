package dev.orrery.examples.raft.ccf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.Verdict;
import dev.orrery.run.ScenarioRun;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands that CCF's files do not use, and files that are wrong. */
class CcfScriptTest {
  private static final String PAIR =
      """
      start_node,0
      emit_signature,2
      trust_node,2,1
      loop_until_sync
      """;

  @TempDir Path folder;

  private Result run(byte[] content) throws IOException {
    Path file = Files.write(folder.resolve("story"), content);
    return ScenarioRun.run(Subject.of("ccf-script", new CcfScript()).with("file", file.toString()));
  }

  private Result run(String text) throws IOException {
    return run(text.getBytes(UTF_8));
  }

  private Result passes(String text) throws IOException {
    Result result = run(text);
    assertThat(result.verdict()).as(result.text()).isEqualTo(Verdict.PASSED);
    return result;
  }

  private static List<String> notes(Result result) {
    return result.trace().entries().stream().flatMap(entry -> entry.notes().stream()).toList();
  }

  @Test
  void nodesShareAConfigurationAndStartUnlinked() throws IOException {
    passes(
        """
        nodes,0,1,2
        assert_config,1,0,0,1,2
        assert_detail,1,leadership_state,None
        assert_detail,1,ticking,true
        replicate,latest,skipped since nobody leads
        periodic_one,0,100
        dispatch_all
        assert_detail,0,leadership_state,PreVoteCandidate
        connect,0,1
        periodic_one,0,100
        dispatch_all
        assert_detail,1,primary_id,0
        emit_signature,latest
        loop_until_sync
        assert_commit_idx,2,2
        """);
  }

  @Test
  void aNewConfigurationCreatesMissingNodesUnlinked() throws IOException {
    passes(
        PAIR
            + """
            create_new_node,2
            assert_detail,2,ticking,false
            replicate_new_configuration,2,0,1,2,3
            assert_config,0,5,0,1,2,3
            dispatch_all
            assert_detail,2,current_view,0
            assert_detail,3,current_view,0
            """);
  }

  @Test
  void swapsOneNodeAndStopsAtTheEndMark() throws IOException {
    passes(PAIR + "swap_node,2,1,2\nassert_config,0,5,0,2\n====\nnot a command");
  }

  @Test
  void aShuffleReordersTheOutbox() throws IOException {
    String queue = PAIR + "replicate,2,x\nperiodic_one,0,10\n".repeat(6);
    String print = "summarise_messages,0,1\nstate_one,1\n";
    List<String> plain = queued(passes(queue + print));
    for (String shuffle : List.of("shuffle_one,0\n", "shuffle_all\n")) {
      assertThat(queued(passes(queue + shuffle + print)))
          .containsExactlyInAnyOrderElementsOf(plain)
          .isNotEqualTo(plain);
    }
  }

  private static List<String> queued(Result result) {
    return notes(result).stream().filter(note -> note.startsWith("n0 -> n1")).toList();
  }

  @Test
  void aPayloadKeepsItsBytes() throws IOException {
    Result result = passes(PAIR + "replicate,2,\0é\0\nloop_until_sync\nsummarise_log,1");
    assertThat(notes(result))
        .anyMatch(note -> note.startsWith("n1 [") && note.contains("'%00%c3%a9%00'"));
  }

  @Test
  void readsAFileHoweverItWasSaved() throws IOException {
    String hash = passes(PAIR).hash();
    String untidy = "\ufeff" + PAIR.replace(",", " , ").replace("\n", " \t# note\r\n\r\n  ");
    assertThat(run(untidy).hash()).isEqualTo(hash);
    assertThat(run(PAIR.getBytes(StandardCharsets.UTF_16)).hash()).isEqualTo(hash);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "assert_commit_idx,1,3",
        "assert_detail,1,leadership_state,Leader",
        "assert_!detail,1,leadership_state,Follower",
        "assert_!detail,1,retirement_phase,Signed",
        "assert_config,1,3,0",
        "assert_absent_config,1,3",
        "emit_signature,3"
      })
  void aFalseAssertionIsAViolationAtItsLine(String line) throws IOException {
    Result result = run(PAIR + line);
    assertThat(result.verdict()).isEqualTo(Verdict.VIOLATED);
    assertThat(result.text()).contains("story:5: ").containsIgnoringCase("step ");
  }

  @Test
  void nodesMustAgreeWhenAskedAndAtTheEnd() throws IOException {
    assertThat(run(PAIR + "replicate,2,x\nassert_state_sync").text())
        .contains("story:6: all nodes agree");
    assertThat(run(PAIR + "create_new_node,2").text())
        .contains("after the last line", "come to agree");
    assertThat(run(PAIR + "periodic_one,0,100").text())
        .contains("after the last line: some node leads");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          dispatch_al              | unknown command 'dispatch_al'; did you mean dispatch_all
          dispatch_all,0           | wrong number of fields
          replicate,2,a,b          | wrong number of fields
          trust_nodes,2            | wrong number of fields
          periodic_one,7,10        | unknown node '7'
          periodic_all,-1          | expected a whole number
          start_node,0             | node 0 exists already
          swap_nodes,2,1,2         | expected 'in' or 'out'
          swap_nodes,2,out,0,1     | the new configuration would be empty
          pre_vote_enabled,yes     | expected true or false
          assert_detail,0,colour,x | unknown detail 'colour'
          """)
  void aWrongLineIsBadInput(String line, String cause) {
    assertThatThrownBy(() -> run(PAIR + line))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("story:5: " + cause);
  }

  @Test
  void refusesAFileThatIsEmptyOrTooLong() {
    assertThatThrownBy(() -> run("# nothing\n")).hasMessageContaining("there are no commands");
    assertThatThrownBy(() -> run("state_all\n".repeat(5001)))
        .hasMessageContaining("story:5001: more than");
    assertThatThrownBy(() -> run(new byte[2 << 20])).hasMessageContaining("larger than 1 MiB");
  }
}
